package io.hotverbs.embedded;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.jar.JarInputStream;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;

/** The bundles inside this jar. */
final class Bundles {
    private static final String LOCATION = "hotverbs:";

    /** In the order to start them. Cards come last, so that each finds its best provider. */
    private static final List<String> NAMES = List.of(
            "org.osgi.util.function",
            "org.osgi.util.promise",
            "org.osgi.service.component",
            "org.apache.felix.configadmin",
            "org.apache.felix.scr",
            "wire",
            "transport",
            "roce",
            "provider.sim",
            "provider.sim-next",
            "provider.hip08-base",
            "provider.hip08",
            "provider.hfi1-early",
            "provider.hfi1",
            "tidrdma",
            "provider.ibverbs",
            "verbs-core",
            "fabric",
            "hardware",
            "nio");

    /** These are started only by {@link OnDemand}. All are installed at once, since the core trusts only those that were there before it. */
    private static final List<String> OPTIONAL =
            List.of("org.osgi.service.repository", "biz.aQute.bnd.util", "biz.aQute.bndlib", "depot", "metrics");

    /** What {@code attach} needs. */
    private static final List<String> SHELL = List.of(
            "picocli",
            "gson",
            "jline",
            "org.apache.felix.gogo.runtime",
            "org.apache.felix.gogo.command",
            "org.apache.felix.gogo.jline",
            "traffic",
            "conformance",
            "shell",
            "console");

    private Bundles() {}

    /** Returns, as an {@code Export-Package} header, what the bundles must take from the program's class path. */
    static String sharedPackages() throws IOException {
        var packages = new StringJoiner(",")
                .add("org.slf4j;version=2.0,org.slf4j;version=1.7.36,org.osgi.service.cm;version=1.6.1");
        for (String shared : List.of("verbs-api", "channel")) {
            try (var jar = new JarInputStream(open(shared))) {
                packages.add(jar.getManifest().getMainAttributes().getValue(Constants.EXPORT_PACKAGE));
            }
        }
        return packages.toString();
    }

    /** Returns the packages of the JVM's modules, as Felix lists them: each after a comma. */
    static String platformPackages() {
        String version = ";version=0.0.0.JavaSE_0" + Runtime.version().feature();
        return ModuleLayer.boot().modules().stream()
                .flatMap(module -> module.getDescriptor().exports().stream())
                .filter(export -> !export.isQualified())
                .map(export -> "," + export.source() + version)
                .collect(Collectors.joining());
    }

    /** {@code list} is the file from which the core learns that these bundles need no signature. */
    static void startAll(BundleContext context, Path list, boolean withShell) throws IOException, BundleException {
        List<Bundle> installed = new ArrayList<>();
        Map<String, URL> jars = new HashMap<>();
        for (String name : Stream.of(NAMES, OPTIONAL, withShell ? SHELL : List.<String>of())
                .flatMap(List::stream)
                .toList()) {
            jars.put(LOCATION + name, find(name));
            try (InputStream jar = open(name)) {
                installed.add(context.installBundle(LOCATION + name, jar));
            }
        }
        // For felix:update.
        context.registerService(
                Map.class.getName(), jars, FrameworkUtil.asDictionary(Map.of("hotverbs.lists", "jars")));
        Files.write(
                list,
                installed.stream()
                        .map(bundle -> bundle.getBundleId() + " " + bundle.getLastModified())
                        .toList());
        start(context, NAMES);
    }

    static void start(BundleContext context, List<String> names) throws BundleException {
        for (String name : names) {
            context.getBundle(LOCATION + name).start();
        }
    }

    private static InputStream open(String name) throws IOException {
        return find(name).openStream();
    }

    private static URL find(String name) throws IOException {
        URL jar = Bundles.class.getResource("bundles/" + name + ".jar");
        if (jar == null) {
            throw new FileNotFoundException("the bundle " + name + " is missing from the embedded jar");
        }
        return jar;
    }
}
