package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import aQute.bnd.differ.Baseline;
import aQute.bnd.header.Attrs;
import aQute.bnd.version.VersionRange;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChangeType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Code that was written or compiled against a release still compiles, links and resolves. */
class ReleasedApiIT {
    /** A consumer never implements a {@code ProviderType}, so it may grow. Only bnd knows which types those are. */
    private static final List<JApiCompatibilityChangeType> LEFT_TO_BND = List.of(
            JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE,
            JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE);

    @ForEachRelease
    void publicPackagesHaveNoBinaryBreak(Build release) throws Exception {
        assertThat(changesOfPublicPackages(release))
                .filteredOn(change -> ApiChanges.isBreak(change.packageDiff))
                .flatMap(change -> ApiChanges.explain(change.packageDiff).toList())
                .as("breaks")
                .isEmpty();
    }

    /** A checked exception or a type argument is nothing to the linker, and so nothing to bnd. */
    @ForEachRelease
    void publicPackagesHaveNoSourceBreak(Build release) throws Exception {
        var options = new JarArchiveComparatorOptions();
        List<String> packages = publicPackagesOf(release);
        List<JApiClass> types = new JarArchiveComparator(options).compare(apiOf(release), apiOf(Build.TODAY));

        assertThat(types)
                .filteredOn(
                        type -> packages.contains(type.getFullyQualifiedName().replaceFirst("\\.[^.]*$", "")))
                .isNotEmpty()
                .flatMap(ReleasedApiIT::sourceBreaksOf)
                .as("breaks")
                .isEmpty();
    }

    @ForEachRelease
    void publicPackagesHaveTheVersionsThatTheirChangesNeed(Build release) throws Exception {
        List<Baseline.Info> changes = changesOfPublicPackages(release);

        assertSoftly(softly -> changes.stream()
                .filter(change -> !change.packageName.equals(ApiChanges.EMBEDDED))
                .forEach(change -> softly.assertThat(change.newerVersion)
                        .as("the version of %s, after %s", change.packageName, someOf(change))
                        .isGreaterThanOrEqualTo(change.suggestedVersion)
                        // Released bundles import up to the next major version.
                        .isLessThan(change.olderVersion.bumpMajor())));
    }

    @ForEachRelease
    void noReleasedBundleImportsAnInternalPackageThatHasChanged(Build release) throws Exception {
        List<String> publicPackages = publicPackagesOf(release);
        List<String> faults = new ArrayList<>();
        for (Baseline.Info change : ApiChanges.since(release).packages()) {
            List<String> importers = importersOfTodays(change, release);
            if (!publicPackages.contains(change.packageName)
                    && ApiChanges.isBreak(change.packageDiff)
                    && !importers.isEmpty()) {
                faults.add("%s %s is in the range of %s, after %s%n"
                        .formatted(change.packageName, change.newerVersion, importers, someOf(change)));
            }
        }
        assertThat(faults).as("packages that need a new major version").isEmpty();
    }

    @ForEachRelease
    void everyArtifactOfTheBomIsStillListedAndBuilt(Build release) throws Exception {
        assertThat(release.coordinates()).isNotEmpty().isSubsetOf(Build.TODAY.coordinates());
        for (String coordinates : release.coordinates()) {
            assertThat(Build.TODAY.jar(coordinates.replace("io.hotverbs:", ""))).isNotEmptyFile();
        }
    }

    private static List<String> publicPackagesOf(Build release) throws IOException {
        List<String> names = new ArrayList<>(List.of(ApiChanges.EMBEDDED));
        for (Path bundle : release.bundles()) {
            Build.manifestOf(bundle).getExportPackage().forEach((name, attributes) -> {
                if (!attributes.containsKey("x-internal:")) {
                    names.add(name);
                }
            });
        }
        return names;
    }

    private static List<Baseline.Info> changesOfPublicPackages(Build release) throws Exception {
        List<String> names = publicPackagesOf(release);
        List<Baseline.Info> changes = ApiChanges.since(release).packages().stream()
                .filter(change -> names.contains(change.packageName))
                .toList();
        assertThat(changes).as("compared packages").hasSameSizeAs(names);
        return changes;
    }

    /** Returns the released bundles whose import accepts today's version of a package. */
    private static List<String> importersOfTodays(Baseline.Info change, Build release) throws IOException {
        List<String> importers = new ArrayList<>();
        for (Path bundle : release.bundles()) {
            Attrs imported = Build.manifestOf(bundle).getImportPackage().get(change.packageName);
            if (imported != null
                    && change.newerVersion != null
                    && new VersionRange(imported.getVersion()).includes(change.newerVersion)) {
                importers.add(bundle.getFileName().toString());
            }
        }
        return importers;
    }

    private static List<String> someOf(Baseline.Info change) {
        return ApiChanges.explain(change.packageDiff).limit(3).toList();
    }

    private static List<JApiCmpArchive> apiOf(Build build) throws IOException {
        List<JApiCmpArchive> jars = new ArrayList<>();
        List<String> packages = publicPackagesOf(build);
        for (Path bundle : build.bundles()) {
            if (Build.manifestOf(bundle).getExportPackage().keySet().stream().anyMatch(packages::contains)) {
                jars.add(new JApiCmpArchive(bundle.toFile(), build.toString()));
            }
        }
        jars.add(new JApiCmpArchive(build.jar("embedded").toFile(), build.toString()));
        return jars;
    }

    private static List<String> sourceBreaksOf(JApiClass type) {
        Stream<JApiCompatibility> members = Stream.of(type.getConstructors(), type.getMethods(), type.getFields())
                .flatMap(List::stream);
        return Stream.concat(Stream.of(type, type.getSuperclass()), members)
                .flatMap(part -> part.getCompatibilityChanges().stream()
                        .filter(change -> !change.isSourceCompatible() && !LEFT_TO_BND.contains(change.getType()))
                        .map(change -> change.getType() + " in " + type.getFullyQualifiedName() + ": " + part))
                .toList();
    }
}
