package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConfigurationIT extends SandboxedTest {
    private static final String BOM = Character.toString(0xfeff);

    private Path save(String name, String text) throws IOException {
        return Files.writeString(
                Files.createDirectories(folder.resolve("my config")).resolve(name), text);
    }

    @Test
    void filesAsPeopleSaveThemWorkLikeCleanOnes() throws Exception {
        save("io.hotverbs.card-clean.cfg", "model=hfi1\nfirmware=1.26.0\ncontexts=2\n");
        save(
                "io.hotverbs.card-windows.cfg",
                BOM + "# A card\r\n\r\n  Model\u00a0= HFI1 # Omni-Path\r\nfirmware=\"1.26.0\"\r\n\tcontexts = '2'");
        Files.writeString(
                folder.resolve("my config/io.hotverbs.card-wide.CFG"),
                "model=hfi1\r\nfirmware=1.26.0\r\n",
                StandardCharsets.UTF_16);
        Files.writeString(folder.resolve("wide.gosh"), "verbs:devices --json\r\n", StandardCharsets.UTF_16);

        Sandbox.Outcome outcome = hotverbs.run("--config", "my config", "wide.gosh");

        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.documents().getFirst().getAsJsonArray())
                .filteredOn(device -> device.toString().contains("\"model\":\"hfi1\",\"firmware\":\"1.26.0\""))
                .extracting(device -> device.getAsJsonObject().get("name").getAsString())
                .containsExactly("clean", "wide", "windows");
    }

    @Test
    void aBadSettingIsNamedAndDisturbsNoCard() throws Exception {
        Path card = save("io.hotverbs.card-own0.cfg", "model = sim");
        Files.createSymbolicLink(card.resolveSibling("example.old.cfg"), Path.of("nowhere"));
        save("io.hotverbs.card-own2.cfg", "modle = sim");
        var console = new Console(hotverbs.start("--config", "my config"));
        console.run("verbs:traffic own0 --size 64");

        save("io.hotverbs.card-own0.cfg", "model = sim\nloss = \033[2Jmuch");
        save("io.hotverbs.core.cfg", "park.timeout = 5");
        save("io.hotverbs.depot.cfg", "repository.interval.s = 0");
        save("io.hotverbs.hardware.cfg", "gids = 3");
        save("io.hotverbs.cards-own1.cfg", "model = sim");
        for (String report : List.of(
                "loss must be a probability from 0 to 1, not '\\u001b[2Jmuch'",
                "no setting 'park.timeout'",
                "repository.interval.s must be",
                "gids must be",
                "example.old.cfg was not applied",
                "modle",
                "cards-own1.cfg was not applied")) {
            Sandbox.awaitText(console.run.err(), report);
        }

        Console.assertSoakPassed(console.run("verbs:traffic --stop"), 0);
        Files.delete(card);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !console.say("verbs:devices --json").contains("own0"));
        console.leave();
    }
}
