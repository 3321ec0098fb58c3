package io.hotverbs.runtime;

import aQute.bnd.osgi.Domain;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** A built source tree: this checkout, or a release. Files are found by name, since modules move between releases. */
record Build(Path root) {
    /** The system property that lists the folders of the releases. */
    static final String RELEASES = "hotverbs.releases";

    static final Build TODAY = new Build(Path.of(System.getProperty("hotverbs.root")));

    static Stream<Build> releases() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty(RELEASES))
                .map(folder -> new Build(Path.of(folder)));
    }

    Path launcher() {
        return root.resolve("hotverbs");
    }

    /** Takes an artifact's id, or {@code ID:CLASSIFIER}. */
    Path jar(String artifact) throws IOException {
        return find("target/(hotverbs-)?" + artifact.replaceFirst(":|$", "(-" + version() + ")?-?") + "\\.jar");
    }

    /** Returns the project's own bundles, as the launcher installs them. */
    List<Path> bundles() throws IOException {
        Path dist = find("target/dist");
        List<Path> bundles = new ArrayList<>(List.of(dist.resolve("hotverbs-runtime.jar")));
        try (Stream<Path> jars = Files.list(dist.resolve("bundles"))) {
            for (Path jar : jars.sorted().toList()) {
                if (manifestOf(jar).getBundleSymbolicName().getKey().startsWith("io.hotverbs.")) {
                    bundles.add(jar);
                }
            }
        }
        return bundles;
    }

    /** Returns what the BOM lists, as {@code GROUP:ID} or {@code GROUP:ID:CLASSIFIER}. */
    List<String> coordinates() throws IOException {
        return select(find("bom/pom.xml"), "dependency").stream()
                .map(dependency -> String.join(
                        ":",
                        Stream.of("groupId", "artifactId", "classifier")
                                .map(tag -> dependency.getElementsByTagName(tag).item(0))
                                .filter(node -> node != null)
                                .map(node -> node.getTextContent())
                                .toList()))
                .toList();
    }

    String version() {
        return select(root.resolve("pom.xml"), "version").getFirst().getTextContent();
    }

    private Path find(String ending) throws IOException {
        try (Stream<Path> files = Files.walk(root, 5)) {
            return files.filter(file -> root.relativize(file).toString().matches("(.*/)?" + ending))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError(this + " has no " + ending));
        }
    }

    static Domain manifestOf(Path jar) throws IOException {
        return Domain.domain(jar.toFile());
    }

    /** Returns all elements of an XML document that have this name. */
    static List<Element> select(Path document, String name) {
        try (InputStream in = Files.newInputStream(document)) {
            var nodes = (NodeList) XPathFactory.newDefaultInstance()
                    .newXPath()
                    .evaluate("//*[local-name()='" + name + "']", new InputSource(in), XPathConstants.NODESET);
            return IntStream.range(0, nodes.getLength())
                    .mapToObj(i -> (Element) nodes.item(i))
                    .toList();
        } catch (IOException | XPathExpressionException unreadable) {
            throw new AssertionError(unreadable);
        }
    }

    @Override
    public String toString() {
        return "Hotverbs " + version();
    }
}
