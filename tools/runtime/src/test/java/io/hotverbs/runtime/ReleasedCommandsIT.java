package io.hotverbs.runtime;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.w3c.dom.Element;

/** Today's runtime accepts the commands, flags and settings that a release lists, and prints the keys that it prints. */
class ReleasedCommandsIT extends ReleaseCheck {
    /** Each form of each command. The last fails on a host without real cards, after it has printed its result. */
    private static final String TOUR = """
            verbs:help
            verbs:add opa0 --model hfi1 --set tid.flows=2 --delay 1us
            verbs:remove opa0
            verbs:pin hns1
            verbs:devices
            verbs:match hns1
            verbs:unpin hns1
            verbs:info
            verbs:providers
            verbs:swap hns0 hip08:1
            verbs:rollback hns0
            verbs:firmware hfi1 1.24.0
            verbs:rescan
            verbs:history
            verbs:traffic hns0
            verbs:qps
            verbs:stats
            verbs:top hns0 --seconds 0.5
            verbs:rings hns0
            verbs:traffic --stop
            verbs:rings hns0 --example
            verbs:rings hfi0 --example
            verbs:counters hfi0
            verbs:capture sim0 sim0.pcap
            verbs:trace sim0 --write 16k
            verbs:capture sim0 --stop
            verbs:decode sim0.pcap
            verbs:fault hfi0 TID_WRITE_DATA_LAST
            verbs:resetlink hfi0
            verbs:conformance sim0 --rules 1,2
            verbs:soak --model hfi1 --qps 2 --swaps 1
            verbs:pause --qps 2 --swaps 1
            verbs:perf send_lat --link local --seconds 0.01
            verbs:perf write_lat --link local --seconds 0.01
            verbs:perf read_lat --link local --seconds 0.01
            verbs:perf atomic_lat --link local --seconds 0.01
            verbs:perf send_bw --link local --seconds 0.01
            verbs:perf write_bw --link local --seconds 0.01
            verbs:perf read_bw --link local --seconds 0.01
            verbs:perf atomic_bw --link local --seconds 0.01
            verbs:demo sim0.pcap
            verbs:doctor
            """;

    /** {@link ReleasedPeerIT} runs those that need a peer. {@code verbs:gid} needs a real card. */
    private static final List<String> NOT_IN_THE_TOUR =
            List.of("verbs:send", "verbs:receive", "verbs:pingpong", "verbs:rping", "verbs:gid");

    /** A value for each setting, by the name of its file. */
    private static final Map<String, String> SETTINGS = Map.of(
            "io.hotverbs.card-net",
            "name=net0 model=hip08 firmware=0.264.005 flags=atomic,srq link=udp address=127.14.0.1 temporary=false"
                    + " peers=127.14.0.0/24 batching=false loss=0.1 duplication=0.1 reordering=0.1 delay.us=5 seed=1",
            "io.hotverbs.card-opa",
            "name=opa0 model=hfi1 contexts=2 tid.entries=64 tid.flows=2 tid.generation=7 page.runs=3,61",
            "io.hotverbs.core",
            "park.timeout.ms=20000 step.timeout.ms=20000 cut.timeout.ms=500",
            "io.hotverbs.depot",
            "providers=providers repository=providers/index.xml repository.interval.s=30",
            "io.hotverbs.hardware",
            "gids=mlx5_0=3");

    /** An option in a usage message: its names, and {@code =} if it takes a value. */
    private static final Pattern OPTION = Pattern.compile(" {2,6}((?:-[\\w-]+, )*-[\\w-]+)(=?).*");

    @ForEachRelease
    void everyCommandAndFlagIsStillThere(Build release) throws Exception {
        List<String> today = flagsOf(Build.TODAY);

        assertThat(flagsOf(release))
                .contains("hotverbs --data=", "verbs:swap --dry-run", "verbs:perf --ib-dev=")
                .filteredOn(flag -> !today.contains(flag))
                .as("what only the release has")
                .isEmpty();
    }

    @ForEachRelease
    void everyJsonKeyIsStillPrinted(Build release) throws Exception {
        List<String> commands = commandsOf(release);
        List<String> tour =
                TOUR.lines().filter(line -> commands.contains(firstWord(line))).toList();
        assertThat(Stream.concat(tour.stream().map(ReleasedCommandsIT::firstWord), NOT_IN_THE_TOUR.stream()))
                .as("the commands that are tried")
                .containsAll(commands);

        keysOf(Build.TODAY, tour).assertInclude(keysOf(release, tour));
    }

    @ForEachRelease
    void everySettingIsStillDeclaredAndAccepted(Build release) throws Exception {
        List<String> declared = settingsOf(release);
        assertThat(settingsOf(Build.TODAY)).containsAll(declared);

        List<String> tried = new ArrayList<>();
        Path config = Files.createDirectory(folder.resolve("config"));
        for (Map.Entry<String, String> file : SETTINGS.entrySet()) {
            List<String> lines = List.of(file.getValue().split(" ", -1));
            Files.write(config.resolve(file.getKey() + ".cfg"), lines);
            lines.forEach(
                    line -> tried.add(file.getKey().replaceFirst("-.*", "") + " " + line.replaceFirst("=.*", "")));
        }
        assertThat(tried).as("the settings that are tried").containsAll(declared);
        offer("providers", Files.writeString(folder.resolve("index.xml"), "<repository/>"));

        Sandbox.Outcome outcome = run(Build.TODAY, "--config", "config", "-c", "verbs:rescan --json; verbs:devices");

        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.out()).contains("\"problems\":[]", "net0", "opa0");
    }

    private List<String> commandsOf(Build build) throws Exception {
        return run(build, "-c", "verbs:help --json").documents().getFirst().getAsJsonArray().asList().stream()
                .map(command -> text(command.getAsJsonObject(), "name"))
                .toList();
    }

    /** Returns {@code COMMAND FLAG} for each flag in the usage messages, the launcher's too. */
    private List<String> flagsOf(Build build) throws Exception {
        String script = commandsOf(build).stream().map(name -> name + " --help").collect(joining("; "));
        String usages = run(build, "--help").out() + run(build, "-c", script).out();
        List<String> flags = new ArrayList<>();
        for (String usage : usages.split("Usage: ", -1)) {
            usage.lines().map(OPTION::matcher).filter(Matcher::matches).forEach(option -> {
                for (String name : option.group(1).split(", ", -1)) {
                    flags.add(firstWord(usage) + " " + name + option.group(2));
                }
            });
        }
        return flags;
    }

    private JsonKeys keysOf(Build build, List<String> tour) throws Exception {
        Sandbox.Outcome outcome =
                run(build, "-c", tour.stream().map(line -> line + " --json").collect(joining("\n")));
        List<String> documents = outcome.out().lines().toList();
        assertThat(documents.size())
                .as("results of %s, which said: %s", build, outcome.err())
                .isEqualTo(tour.size());
        var keys = new JsonKeys();
        for (int i = 0; i < tour.size(); i++) {
            keys.add(tour.get(i) + ": ", JsonParser.parseString(documents.get(i)));
        }
        return keys;
    }

    /** Returns {@code PID NAME} for each setting in the bundles' metatype. */
    private static List<String> settingsOf(Build build) throws IOException {
        List<String> settings = new ArrayList<>();
        for (Path bundle : build.bundles()) {
            try (var jar = FileSystems.newFileSystem(bundle);
                    Stream<Path> files = Files.walk(jar.getPath("/"))) {
                for (Path file : files.filter(path -> path.toString().matches("/OSGI-INF/metatype/.+"))
                        .toList()) {
                    Element owner = Build.select(file, "Designate").getFirst();
                    String pid = owner.getAttribute("pid") + owner.getAttribute("factoryPid");
                    Build.select(file, "AD").forEach(setting -> settings.add(pid + " " + setting.getAttribute("id")));
                }
            }
        }
        assertThat(settings).isNotEmpty();
        return settings;
    }

    private static String firstWord(String text) {
        return text.split("\\s", 2)[0];
    }
}
