<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>${dist}</directory>
      <outputDirectory/>
      <excludes>
        <exclude>hotverbs</exclude>
        <!-- It suits only the JDK that made it. -->
        <exclude>start.aot</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../..</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>LICENSE</include>
        <include>docs/*</include>
        <include>sdk/examples/**</include>
      </includes>
      <excludes>
        <exclude>**/target/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>${dist}/hotverbs</source>
      <fileMode>0755</fileMode>
    </file>
  </files>
</assembly>
