package io.hotverbs.itest.osgi;

import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.streamBundle;
import static org.ops4j.pax.exam.CoreOptions.systemPackage;

import io.hotverbs.itest.consumer.Follower;
import io.hotverbs.itest.consumer.Saboteur;
import io.hotverbs.itest.consumer.Witness;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.tinybundles.TinyBundle;
import org.ops4j.pax.tinybundles.TinyBundles;
import org.osgi.framework.Constants;

/** What goes into the framework under test. This class runs outside it. */
final class Bundles {
    private Bundles() {}

    private static final List<String> LEAST = List.of(
            "org.osgi.util.function",
            "org.osgi.util.promise",
            "org.osgi.service.component",
            "org.apache.felix.configadmin",
            "org.apache.felix.scr",
            "verbs-api",
            "wire",
            "fabric",
            "verbs-core",
            "transport",
            "provider.sim");
    private static final List<String> EVENTS_AND_DEPOT = List.of(
            "org.apache.felix.eventadmin",
            "org.osgi.service.repository",
            "biz.aQute.bnd.util",
            "biz.aQute.bndlib",
            "depot");

    /** Those that a test may install for itself. */
    private static final List<String> AT_HAND = List.of(
            "provider.sim",
            "provider.hip08",
            "provider.hfi1",
            "tidrdma",
            "transport",
            "channel",
            "nio",
            "traffic",
            "conformance",
            "shell",
            "gson",
            "picocli",
            "org.apache.felix.gogo.runtime",
            "org.apache.felix.eventadmin",
            "org.apache.felix.metatype");

    static Option[] hotverbsAndWitness() throws IOException {
        return with(Stream.concat(LEAST.stream(), EVENTS_AND_DEPOT.stream()));
    }

    static Option[] leastAndWitness() throws IOException {
        return with(LEAST.stream());
    }

    private static Option[] with(Stream<String> artifacts) throws IOException {
        Path saboteur = Files.createTempFile(Path.of("target").toAbsolutePath(), "saboteur", ".jar");
        Files.copy(bundleOf("saboteur", Saboteur.class), saboteur, StandardCopyOption.REPLACE_EXISTING);
        Stream<Option> jars = Stream.concat(
                artifacts.map(artifact -> bundle(jarOf(artifact).toUri().toString())),
                AT_HAND.stream().map(Bundles::locationOf));
        return Stream.concat(
                        jars,
                        Stream.of(
                                streamBundle(bundleOf("witness", Witness.class, Follower.class)),
                                frameworkProperty(InFramework.JAR_PROPERTY + "saboteur")
                                        .value(saboteur.toString()),
                                junitBundles(),
                                systemPackage("org.slf4j;version=2.0.20"),
                                systemPackage("org.osgi.service.log;version=1.3"),
                                // Pax Exam's own bundles ask for the older API, which the newer one contains.
                                systemPackage("org.slf4j;version=1.7.36")))
                .toArray(Option[]::new);
    }

    private static Option locationOf(String module) {
        return frameworkProperty(InFramework.JAR_PROPERTY + module)
                .value(jarOf(module).toString());
    }

    private static InputStream bundleOf(String name, Class<?>... classes) {
        TinyBundle bundle = TinyBundles.bundle()
                .setHeader(Constants.BUNDLE_SYMBOLICNAME, name)
                .setHeader(Constants.IMPORT_PACKAGE, "io.hotverbs.verbs.*,org.osgi.framework");
        Stream.of(classes).forEach(bundle::addClass);
        return bundle.build(TinyBundles.bndBuilder());
    }

    private static Path jarOf(String artifact) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(Path::of)
                .filter(jar -> String.valueOf(jar.getFileName()).matches(Pattern.quote(artifact) + "-[\\d.]+\\.jar"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(artifact + " is not on the class path as a jar; run mvn verify"));
    }
}
