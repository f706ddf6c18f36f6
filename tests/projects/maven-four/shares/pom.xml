<project xmlns="http://maven.apache.org/POM/4.1.0">
  <modelVersion>4.1.0</modelVersion>
  <parent/>
  <artifactId>shares</artifactId>
  <dependencies>
    <dependency>
      <groupId>four</groupId>
      <artifactId>whole</artifactId>
    </dependency>
  </dependencies>
  <build>
    <sources>
      <source>
        <directory>code</directory>
      </source>
    </sources>
  </build>
</project>
