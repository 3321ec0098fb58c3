package io.hotverbs.runtime;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.header.Attrs;
import aQute.bnd.header.Parameters;
import aQute.bnd.osgi.Domain;
import aQute.bnd.version.Version;
import aQute.bnd.version.VersionRange;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A released provider that uses internal packages gets the ones that it was built for, or is refused. */
class ReleasedProvidersIT extends ReleaseCheck {
    @ForEachRelease
    void simWithItsOwnTransportTakesADeviceUnderTrafficAndGivesItBack(Build release) throws Exception {
        String providers =
                offer("providers", release.jar("provider.sim"), release.jar("transport"), release.jar("wire"));
        Console console = open(Build.TODAY, "--providers", providers);
        console.run("verbs:traffic sim0");
        awaitTraffic(console);

        JsonObject swap = console.run("verbs:swap sim0 " + simOf(release));
        assertThat(text(swap, "to")).isEqualTo(simOf(release));
        awaitTraffic(console);

        assertThat(text(console.run("verbs:rollback sim0"), "to")).isEqualTo(text(swap, "from"));
        awaitTraffic(console);
        Console.assertSoakPassed(console.run("verbs:traffic --stop"), 2);
        console.leave();
    }

    @ForEachRelease
    void simAloneIsRefusedAtMatchIfAPackageThatItNeedsIsGone(Build release) throws Exception {
        Path jar = release.jar("provider.sim");
        String[] missing = importsMissingToday(jar);
        String providers = offer("providers", jar);

        Sandbox.Outcome swap = run(Build.TODAY, "-c", "verbs:swap sim0 '" + jar + "' --json");

        if (missing.length == 0) {
            assertThat(text(swap.document(), "to")).isEqualTo(simOf(release));
            return;
        }
        assertThat(swap.err()).containsAnyOf(missing);
        assertThat(swap.status()).isEqualTo(1);
        JsonObject match = run(Build.TODAY, "--providers", providers, "-c", "verbs:match sim0 --json")
                .document();
        assertThat(match.getAsJsonArray("verdicts"))
                .map(verdict -> verdict.getAsJsonObject())
                .filteredOn(verdict -> text(verdict, "provider").equals(simOf(release)))
                .singleElement()
                .satisfies(verdict -> {
                    assertThat(text(verdict, "matches")).as("%s", verdict).isEqualTo("false");
                    assertThat(text(verdict, "reason")).containsAnyOf(missing);
                });
    }

    /** This covers {@code provider.ibverbs} too, which no modelled card would ask for. */
    @ForEachRelease
    void aProviderStartsOnlyIfTheInternalsThatItImportsAreUnchanged(Build release) throws Exception {
        List<String> broken = ApiChanges.since(release).brokenPackages();
        List<Path> providers = new ArrayList<>();
        for (Path jar : release.bundles()) {
            if (Build.manifestOf(jar).getProvideCapability().keySet().stream()
                    .anyMatch(name -> name.startsWith("io.hotverbs."))) {
                providers.add(jar);
            }
        }
        String starts = providers.stream()
                .map(jar -> "try { felix:start '" + jar.toUri() + "' } catch { }; ")
                .collect(joining());

        String bundles = run(Build.TODAY, "-c", starts + "lb -s").out();

        assertThat(providers).isNotEmpty().allSatisfy(jar -> {
            Domain manifest = Build.manifestOf(jar);
            String name = manifest.getBundleSymbolicName().getKey() + " (" + manifest.getBundleVersion() + ")";
            boolean fits = Collections.disjoint(manifest.getImportPackage().keySet(), broken)
                    && importsMissingToday(jar).length == 0;
            assertThat(bundles.lines().filter(line -> line.contains(name)))
                    .singleElement()
                    .asString()
                    .contains(fits ? "|Active" : "|Installed");
        });
    }

    private static String simOf(Build release) {
        return "sim:" + release.version();
    }

    private static String[] importsMissingToday(Path jar) throws IOException {
        var exports = new Parameters();
        for (Path bundle : Build.TODAY.bundles()) {
            exports.putAll(Build.manifestOf(bundle).getExportPackage());
        }
        return Build.manifestOf(jar).getImportPackage().stream()
                .filterKey(name -> name.startsWith("io.hotverbs."))
                .filter((name, imported) -> !satisfies(exports.get(name), imported))
                .keys()
                .toArray(String[]::new);
    }

    private static boolean satisfies(Attrs exported, Attrs imported) {
        return exported != null && new VersionRange(imported.getVersion()).includes(new Version(exported.getVersion()));
    }
}
