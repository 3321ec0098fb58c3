package io.hotverbs.itest.osgi;

import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.streamBundle;
import static org.ops4j.pax.exam.CoreOptions.systemPackage;

import io.hotverbs.itest.consumer.Witness;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.tinybundles.TinyBundles;
import org.osgi.framework.Constants;

/** What goes into the framework under test. This class runs outside it. */
final class Bundles {
    private Bundles() {}

    static Option[] hotverbsAndWitness() {
        Stream<Option> jars = Stream.of(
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
                        "provider.sim")
                .map(artifact -> bundle(jarOf(artifact).toUri().toString()));
        return Stream.concat(
                        jars,
                        Stream.of(
                                streamBundle(witness()),
                                junitBundles(),
                                systemPackage("org.slf4j;version=2.0.20"),
                                // Pax Exam's own bundles ask for the older API, which the newer one contains.
                                systemPackage("org.slf4j;version=1.7.36"),
                                locationOf("provider.sim"),
                                locationOf("provider.hip08"),
                                locationOf("provider.hfi1"),
                                locationOf("tidrdma"),
                                locationOf("transport")))
                .toArray(Option[]::new);
    }

    private static Option locationOf(String module) {
        return frameworkProperty(InFelix.JAR_PROPERTY + module)
                .value(jarOf(module).toString());
    }

    private static InputStream witness() {
        return TinyBundles.bundle()
                .addClass(Witness.class)
                .setHeader(Constants.BUNDLE_SYMBOLICNAME, "witness")
                .setHeader(Constants.IMPORT_PACKAGE, "io.hotverbs.verbs")
                .build(TinyBundles.bndBuilder());
    }

    private static Path jarOf(String artifact) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(Path::of)
                .filter(jar -> String.valueOf(jar.getFileName()).matches(Pattern.quote(artifact) + "-[\\d.]+\\.jar"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(artifact + " is not on the class path as a jar; run mvn verify"));
    }
}
