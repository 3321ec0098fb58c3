package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.framework.Version;

/** What a released launcher has stored opens whole in today's, and the versions that it named still mean something. */
class ReleasedDataFolderIT extends ReleaseCheck {
    private static final List<String> MODELS = List.of("sim", "hip08", "hfi1");

    @ForEachRelease
    void cardsFirmwareFilesAndTheUsersProvidersComeBack(Build release) throws Exception {
        offer("data/providers", release.jar("tiny"));
        Files.writeString(
                Files.createDirectory(folder.resolve("data/config")).resolve("io.hotverbs.card-filed0.cfg"),
                "model = hfi1\nfirmware = 1.26.0\naddress = fd00::1");
        Console then = open(release, "--data", "data");
        then.run("verbs:remove sim1");
        then.run("verbs:add mine0 --model hip08 --link shm --address fd00::2 --loss 0.001");
        then.run("verbs:firmware hns0 0.200.000");
        then.run("verbs:add tiny0 --firmware 9.0");
        then.run("verbs:add tiny1 --firmware 9.0");
        then.run("verbs:swap tiny1 '" + release.jar("tiny:next") + "'");
        then.run("verbs:pin tiny0");
        List<JsonObject> stored = list(then, "verbs:devices");
        then.leave();

        Console now = open(Build.TODAY, "--data", "data");
        List<JsonObject> devices = list(now, "verbs:devices");

        String[] kept = {"name", "model", "firmware", "link", "state", "provider", "pinned_to"};
        assertThat(describe(devices, kept)).hasSize(9).isEqualTo(describe(stored, kept));
        assertThat(describe(devices, "name", "provider_version")).contains("tiny0 1.0.0", "tiny1 1.0.1");
        assertThat(describe(devices, "name", "gid")).contains("filed0 fd00:0:0:0:0:0:0:1", "mine0 fd00:0:0:0:0:0:0:2");
        assertThat(now.run.finish()).extracting("err", "status").containsExactly("", 0);
    }

    @ForEachRelease
    void aPinToEachReleasedProviderHoldsItsSuccessor(Build release) throws Exception {
        Console then = open(release, "--data", "data");
        for (JsonObject provider : providersOfModels(then)) {
            String card = "pinned-" + nameOf(provider).replace(':', '-');
            then.run("verbs:add " + card + " --model " + text(provider, "name"));
            then.run("verbs:pin " + card + " " + nameOf(provider));
        }
        List<JsonObject> stored = pinnedDevices(then);
        then.leave();

        Console now = open(Build.TODAY, "--data", "data");
        List<JsonObject> devices = pinnedDevices(now);

        assertThat(describe(devices, "name", "state", "provider", "reason"))
                .isEqualTo(describe(stored, "name", "state", "provider", "reason"));
        assertThat(devices)
                .map(device -> device.get("extension").isJsonNull())
                .as("whether each lacks an extension")
                .isEqualTo(stored.stream()
                        .map(device -> device.get("extension").isJsonNull())
                        .toList());
        assertEditionsStayApart(describe(devices, "provider", "provider_version"));
        now.leave();
    }

    /** Each set of old jars lacks something: the first a wire for its transport, and the second the extension. */
    @ForEachRelease
    void oldJarsThatCannotServeAPinDoNotKeepItsSuccessorOut(Build release) throws Exception {
        Console then = open(release, "--data", "data");
        then.run("verbs:pin sim0 sim:" + release.version());
        then.run("verbs:pin hfi0 tidrdma");
        then.leave();

        for (String providers : List.of(
                offer("first", release.jar("provider.sim"), release.jar("transport")),
                offer("second", release.jar("provider.hfi1"), release.jar("transport"), release.jar("wire")))) {
            Console now = open(Build.TODAY, "--data", "data", "--providers", providers);
            assertThat(describe(pinnedDevices(now), "name", "state")).containsExactly("hfi0 active", "sim0 active");
            now.leave();
        }
    }

    @ForEachRelease
    void aScriptThatNamesEachReleasedProviderGetsItsSuccessor(Build release) throws Exception {
        Console then = open(release);
        List<JsonObject> providers = providersOfModels(then);
        // With its extension, as in hfi1:2.0.0+tidrdma:0.1.0.
        String extended = text(list(then, "verbs:info hfi0").getFirst(), "provider");
        then.leave();

        Console now = open(Build.TODAY);
        Map<String, String> cards = Map.of("sim", "sim0", "hip08", "hns0", "hfi1", "hfi0");
        List<String> reached = new ArrayList<>();
        for (JsonObject provider : providers) {
            JsonObject swap = now.run("verbs:swap " + cards.get(text(provider, "name")) + " " + nameOf(provider));
            reached.add(text(swap, "to").replaceFirst("\\+.*", "").replace(':', ' '));
        }

        assertEditionsStayApart(reached);
        assertThat(text(now.run("verbs:swap hfi1 " + extended), "to")).contains("+tidrdma:");
        now.leave();
    }

    /** Takes {@code NAME VERSION} of the successors, in the order of the released versions. */
    private static void assertEditionsStayApart(List<String> successors) {
        for (String model : MODELS) {
            assertThat(successors)
                    .filteredOn(successor -> successor.startsWith(model + " "))
                    .map(successor -> new Version(successor.substring(model.length() + 1)))
                    .as("the successors of %s", model)
                    .hasSizeGreaterThan(1)
                    .doesNotHaveDuplicates()
                    .isSorted();
        }
    }

    private static List<JsonObject> providersOfModels(Console console) throws IOException {
        return list(console, "verbs:providers").stream()
                .filter(provider -> MODELS.contains(text(provider, "name")))
                .toList();
    }

    private static List<JsonObject> pinnedDevices(Console console) throws IOException {
        return list(console, "verbs:devices").stream()
                .filter(device -> !device.get("pinned_to").isJsonNull())
                .toList();
    }

    private static String nameOf(JsonObject provider) {
        return text(provider, "name") + ":" + text(provider, "version");
    }

    private static List<String> describe(List<JsonObject> devices, String... keys) {
        return devices.stream()
                .map(device -> String.join(
                        " ", Stream.of(keys).map(key -> text(device, key)).toList()))
                .toList();
    }
}
