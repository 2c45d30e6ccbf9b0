<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>solocron</groupId>
    <artifactId>solocron-spring-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>solocron-example</artifactId>
  <name>Solocron example application</name>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>solocron</groupId>
      <artifactId>solocron-spring-boot-starter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Not needed where Solocron is installed. -->
    <dependency>
      <groupId>solocron</groupId>
      <artifactId>solocron-node</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>example</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a jar that looks current keeps the libraries that it was first packed with. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
        <version>${spring-boot.version}</version>
        <executions>
          <execution>
            <goals>
              <goal>repackage</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
