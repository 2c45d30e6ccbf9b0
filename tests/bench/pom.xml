<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>solocron</groupId>
    <artifactId>solocron-spring-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../sdk/spring</relativePath>
  </parent>

  <artifactId>solocron-bench-format</artifactId>
  <description>Checks the format of the benchmarks' Java. `mvn spotless:apply` mends it.</description>
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
    <directory>../../build/bench-format</directory>
  </build>
</project>
