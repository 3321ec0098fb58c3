<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hotverbs</groupId>
    <artifactId>hotverbs</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>provider.hip08</artifactId>
  <name>Hotverbs provider.hip08</name>
  <description>The HiSilicon hip08 driver, and a model of its adapter.</description>

  <dependencies>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>verbs-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>transport</artifactId>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <executions>
          <!-- The main jar is the full edition. -->
          <execution>
            <id>base</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>base</classifier>
              <bndfile>base.bnd</bndfile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
