<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hotverbs</groupId>
    <artifactId>hotverbs</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>agent</artifactId>
  <name>Hotverbs agent</name>
  <description>A Java agent that puts an unchanged program's socket channels on verbs.</description>

  <properties>
    <!-- The agent's jar is on the program's class path, which finds no class in this folder of it. -->
    <hidden>${project.build.outputDirectory}/META-INF/hotverbs</hidden>
  </properties>

  <!-- These travel inside the jar. -->
  <dependencies>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>embedded</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>nio</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <outputDirectory>${hidden}</outputDirectory>
              <includes>
                <include>**/host/*.java</include>
              </includes>
            </configuration>
          </execution>
          <execution>
            <id>provider</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/SystemProvider.java</include>
              </includes>
            </configuration>
          </execution>
          <!-- An old JVM must be able to load this one class, to say that it is too old. -->
          <execution>
            <id>entry</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>8</release>
              <includes>
                <include>**/Agent.java</include>
              </includes>
              <compilerArgs combine.children="append">
                <arg>-Xlint:-options</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>compile</includeScope>
              <excludeArtifactIds>jspecify,osgi.annotation</excludeArtifactIds>
              <excludes>module-info.class,META-INF/MANIFEST.MF,META-INF/native-image/**,META-INF/maven/**,META-INF/versions/**,OSGI-*/**</excludes>
              <overWriteReleases>true</overWriteReleases>
              <outputDirectory>${hidden}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Premain-Class>io.hotverbs.agent.Agent</Premain-Class>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
