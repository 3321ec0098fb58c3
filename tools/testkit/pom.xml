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

  <artifactId>testkit</artifactId>
  <name>Hotverbs testkit</name>
  <description>Whole devices for tests, without a framework.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <jcstress.version>0.16</jcstress.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>verbs-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>fabric</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>provider.sim</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>provider.hip08</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>provider.hfi1</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>tidrdma</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.hotverbs</groupId>
      <artifactId>conformance</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
    </dependency>
    <!-- So that javac can read the annotations of the components. -->
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The modules that the testkit is built from cannot depend on it, as Maven forbids cycles.
           So their tests that use it lie in a folder of their own, and are compiled and run here. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>../../engine/transport/src/test/with-testkit</source>
                <source>../../platform/fabric/src/test/with-testkit</source>
                <source>../../platform/verbs-core/src/test/with-testkit</source>
                <source>../../platform/wire/src/test/with-testkit</source>
                <source>../../provider.hfi1/src/test/with-testkit</source>
                <source>../../provider.hip08/src/test/with-testkit</source>
                <source>../../provider.sim/src/test/with-testkit</source>
                <source>../../sdk/conformance/src/test/with-testkit</source>
                <source>../../tidrdma/src/test/with-testkit</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- With no main sources, target/classes is on the class path but does not exist. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>-Xlint:-path,-processing</arg>
          </compilerArgs>
          <proc>full</proc>
          <annotationProcessorPaths>
            <path>
              <groupId>org.openjdk.jcstress</groupId>
              <artifactId>jcstress-core</artifactId>
              <version>${jcstress.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>io/hotverbs/testkit/**</include>
              </includes>
              <!-- Maven resolves this jar for itest even under -Dmaven.test.skip. -->
              <skip>false</skip>
              <skipIfEmpty>false</skipIfEmpty>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
