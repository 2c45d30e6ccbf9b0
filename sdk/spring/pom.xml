<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>solocron</groupId>
  <artifactId>solocron-spring-parent</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <name>Solocron for Spring</name>

  <modules>
    <module>starter</module>
    <module>node</module>
    <module>example</module>
    <module>redisson-test</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <spring-boot-3.version>3.5.16</spring-boot-3.version>
    <spring-boot-4.version>4.2.1</spring-boot-4.version>
    <spring-boot.version>${spring-boot-3.version}</spring-boot.version>
    <shedlock.version>6.10.0</shedlock.version>
    <!-- The starter is compiled against this part of Boot 4, which no application on Boot 3 has. -->
    <maven.test.dependency.excludes>org.springframework.boot:spring-boot-health</maven.test.dependency.excludes>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${spring-boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <parameters>true</parameters>
            <showWarnings>true</showWarnings>
            <failOnWarning>true</failOnWarning>
            <compilerArgs>
              <!-- The two that are left out are about libraries' annotations, not about this code. -->
              <arg>-Xlint:all,-processing,-classfile</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>2.46.1</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.73.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- For running the tests only. One jar, compiled against Boot 3, serves both. -->
      <id>boot-4</id>
      <properties>
        <spring-boot.version>${spring-boot-4.version}</spring-boot.version>
        <shedlock.version>7.10.1</shedlock.version>
        <maven.test.dependency.excludes/>
      </properties>
    </profile>
    <profile>
      <id>subject</id>
      <modules>
        <module>../../tests/sdk/subjects/spring</module>
      </modules>
    </profile>
  </profiles>
</project>
