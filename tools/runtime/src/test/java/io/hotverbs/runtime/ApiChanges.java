package io.hotverbs.runtime;

import aQute.bnd.differ.Baseline;
import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.osgi.Constants;
import aQute.bnd.osgi.Jar;
import aQute.bnd.osgi.Processor;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Diff;
import aQute.bnd.service.diff.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** How each package that a release exports has changed since, as bnd sees it. */
record ApiChanges(List<Baseline.Info> packages) {
    /** It is public too, but in no bundle, and so has no version. */
    static final String EMBEDDED = "io.hotverbs.embedded";

    static ApiChanges since(Build release) throws Exception {
        try (var reporter = new Processor();
                Jar older = asOneBundle(release);
                Jar newer = asOneBundle(Build.TODAY)) {
            return new ApiChanges(new Baseline(reporter, new DiffPluginImpl())
                    .baseline(newer, older, null).stream()
                            .filter(change -> change.packageDiff.getDelta() != Delta.ADDED)
                            .filter(change -> change.packageName.startsWith("io.hotverbs."))
                            .toList());
        }
    }

    /** In one bundle, bnd sees what a type inherits from another module. */
    private static Jar asOneBundle(Build build) throws IOException {
        var all = new Jar(build.jar("embedded").toFile());
        var exports = new StringJoiner(",").add(EMBEDDED + ";version=1.0.0");
        for (Path bundle : build.bundles()) {
            String exported = Build.manifestOf(bundle).get(Constants.EXPORT_PACKAGE);
            if (exported != null) {
                exports.add(exported);
                all.addAll(new Jar(bundle.toFile()));
            }
        }
        var manifest = new Manifest();
        manifest.getMainAttributes().putValue(Constants.BUNDLE_SYMBOLICNAME, "all");
        manifest.getMainAttributes().putValue(Constants.BUNDLE_VERSION, "1.0.0");
        manifest.getMainAttributes().putValue(Constants.EXPORT_PACKAGE, exports.toString());
        all.setManifest(manifest);
        return all;
    }

    /** Returns the names of the packages that code compiled against the release can no longer rely on. */
    List<String> brokenPackages() {
        return packages.stream()
                .filter(change -> isBreak(change.packageDiff))
                .map(change -> change.packageName)
                .toList();
    }

    static boolean isBreak(Diff diff) {
        return diff.getDelta() == Delta.MAJOR || diff.getDelta() == Delta.REMOVED || changesAConstant(diff);
    }

    /** bnd lets this pass, but code that was compiled against the release has the old value in it. */
    private static boolean changesAConstant(Diff diff) {
        return (diff.getType() == Type.CONSTANT && diff.getDelta() == Delta.REMOVED)
                || diff.getChildren().stream().anyMatch(ApiChanges::changesAConstant);
    }

    /** Returns a line for each change of the gravest kind, with the path to the changed member. */
    static Stream<String> explain(Diff diff) {
        if (diff.getDelta() == Delta.ADDED || diff.getDelta() == Delta.REMOVED) {
            return Stream.of(diff.getDelta() + " " + diff.getType() + " " + diff.getName());
        }
        return diff.getChildren().stream()
                .filter(child -> child.getDelta() != Delta.UNCHANGED && child.getDelta() != Delta.IGNORED)
                .filter(child -> child.getDelta().compareTo(diff.getDelta()) >= 0 || changesAConstant(child))
                .flatMap(ApiChanges::explain)
                .map(line -> diff.getName() + " > " + line);
    }
}
