<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>solocron</groupId>
    <artifactId>solocron-spring-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>solocron-node</artifactId>
  <name>Solocron's node for Linux</name>
  <description>The program that the starter runs, with its libraries. Empty until scripts/build-portable has run</description>

  <properties>
    <solocron.portable>${project.basedir}/../../../build/portable</solocron.portable>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <classesDirectory>${solocron.portable}/jar</classesDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
