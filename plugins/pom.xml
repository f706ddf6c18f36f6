<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds nothing: it lints the Java of both plug-ins. `plugins/install` builds them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>jmlfuzz</groupId>
  <artifactId>jmlfuzz-plugins</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <build>
    <directory>../target/plugins/lint</directory>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <includes>
              <include>**/*.java</include>
            </includes>
            <googleJavaFormat>
              <version>1.28.0</version>
              <style>AOSP</style>
            </googleJavaFormat>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <configuration>
          <configLocation>../java-agent/checkstyle.xml</configLocation>
          <sourceDirectories>common,gradle,maven</sourceDirectories>
          <consoleOutput>true</consoleOutput>
        </configuration>
        <dependencies>
          <dependency>
            <groupId>com.puppycrawl.tools</groupId>
            <artifactId>checkstyle</artifactId>
            <version>12.3.1</version>
          </dependency>
        </dependencies>
      </plugin>
    </plugins>
  </build>
</project>
