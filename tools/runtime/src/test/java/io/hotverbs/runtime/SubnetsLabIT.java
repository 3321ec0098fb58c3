package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.programs.NettyEcho;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unchanged programs on two hosts, which share their user and their {@code /dev/shm}. */
class SubnetsLabIT extends SandboxedTest {
    private static final List<String> PLAIN = List.of("run", "-v", "--offer-timeout", "20000");
    private static final List<String> NAMED =
            List.of("run", "-v", "--subnets", "192.0.2.0/24", "--offer-timeout", "20000");

    private TwoHosts hosts;

    @BeforeEach
    void join() throws Exception {
        hosts = new TwoHosts(folder);
        hosts.join();
    }

    @AfterEach
    void part() throws Exception {
        hosts.part();
    }

    private Sandbox.Run greeter(List<String> run, int bytes) throws Exception {
        Sandbox.Run server = new Java(hotverbs, hosts.on(0), run).start(Scenes.class, "greet", "0.0.0.0", 7000, bytes);
        Java.awaitPort(server);
        return server;
    }

    private Sandbox.Outcome visit(int side, List<String> run, String host, int bytes) throws Exception {
        return new Java(hotverbs, hosts.on(side), run)
                .start(Scenes.class, "be-greeted", host, 7000, bytes)
                .finish();
    }

    private static void assertGreeted(Sandbox.Outcome client, String way) {
        assertThat(client.out()).as(client.err()).isEqualTo("greeted\n");
        assertThat(client.err()).contains("goes by " + way);
    }

    @Test
    void nettyEchoesOnUdpCards() throws Exception {
        Sandbox.Run server = new Java(hotverbs, hosts.on(0), NAMED).start(NettyEcho.class, "serve", "0.0.0.0", 7000);
        Java.awaitPort(server);

        Sandbox.Outcome client = new Java(hotverbs, hosts.on(1), NAMED)
                .start(NettyEcho.class, "check", "192.0.2.1", 7000, 200, 100_000)
                .finish();

        assertThat(client.out()).as(client.err()).isEqualTo("echoed 200\n");
        List<List<String>> tcp = Files.readAllLines(
                        Path.of("/proc/" + server.process().pid() + "/net/snmp"))
                .stream()
                .filter(line -> line.startsWith("Tcp:"))
                .map(line -> List.of(line.split(" ", -1)))
                .toList();
        assertThat(Integer.parseInt(tcp.get(1).get(tcp.get(0).indexOf("InSegs"))))
                .isLessThan(10);
        assertThat(List.of(client.err(), Java.stop(server).err()))
                .allMatch(err -> err.contains("0 by shm, 1 by udp, 0 by a real card, 0 by TCP"));
    }

    /** The server is far ahead, since the client starts its runtime only after it has connected. */
    @ParameterizedTest
    @ValueSource(ints = {10, 20_000_000})
    void whatAServerHasSaidOnTcpComesBeforeWhatItSaysOnVerbs(int bytes) throws Exception {
        Sandbox.Run server = greeter(NAMED, bytes);

        assertGreeted(visit(1, NAMED, "192.0.2.1", bytes), "udp");
        assertGreeted(visit(1, PLAIN, "192.0.2.1", bytes), "TCP: it is outside the named subnets");
        assertGreeted(visit(0, NAMED, "192.0.2.1", bytes), "shm");
        assertThat(Java.stop(server).err()).contains("1 by shm, 1 by udp, 0 by a real card, 1 by TCP");
    }

    @Test
    void aClientWhoseHostsPortIsTakenUsesAnother() throws Exception {
        Sandbox.Run server = greeter(NAMED, 10);
        var neighbour = new Console(hotverbs.startUnder(hosts.on(1)));
        neighbour.run("verbs:add net0 --link udp --address 192.0.2.2");

        assertGreeted(visit(1, NAMED, "192.0.2.1", 10), "udp");
        neighbour.leave();
        Java.stop(server);
    }

    @Test
    void aHostWithoutACardGetsTcpAndAClosedPortTheUsualRefusal() throws Exception {
        Sandbox.Outcome refused = visit(1, NAMED, "192.0.2.1", 10);
        Sandbox.Run server = greeter(PLAIN, 10);

        assertThat(refused.out()).isEqualTo("Connection refused\n");
        assertGreeted(
                visit(1, NAMED, "192.0.2.1", 10), "TCP: the server cannot be reached by verbs: its host has no card");
        Java.stop(server);
    }

    @Test
    void aFirewallThatDropsTheCardsPacketsLeavesTcp() throws Exception {
        String rules =
                "add table inet t; add chain inet t in { type filter hook input priority 0; }; add rule inet t in udp dport 4791 drop";
        Tool.run(
                folder,
                Stream.concat(hosts.on(0).stream(), Stream.of("nft", rules)).toArray(String[]::new));
        Sandbox.Run server = greeter(NAMED, 10);

        assertGreeted(
                visit(1, List.of("run", "-v", "--subnets=192.0.2.0/24", "--offer-timeout=50"), "192.0.2.1", 10), "TCP");
        Java.stop(server);
    }

    @Test
    void aListenerIsNotFoundFromAnotherNetworkNamespace() throws Exception {
        Sandbox.Run server = greeter(PLAIN, 10);

        assertThat(visit(1, PLAIN, "127.0.0.1", 10).out()).isEqualTo("Connection refused\n");
        assertGreeted(visit(0, PLAIN, "127.0.0.1", 10), "shm");
        Java.stop(server);
    }

    @Test
    void anotherUserGetsTcp() throws Exception {
        Sandbox.Run server = greeter(PLAIN, 10);
        Path readable = Files.createTempDirectory(Path.of("/tmp"), "hotverbs-user-");
        try {
            Tool.run(
                    folder,
                    "cp",
                    "target/dist/agent.jar",
                    "target/test-classes/io/hotverbs/runtime/Scenes.class",
                    readable.toString());
            Tool.run(
                    folder,
                    "sh",
                    "-c",
                    "cd $0 && mkdir -p io/hotverbs/runtime && mv *.class io/hotverbs/runtime && chmod -R a+rX .",
                    readable.toString());
            Stream<String> client = Stream.of(
                    "setpriv",
                    "--reuid=65534",
                    "--regid=65534",
                    "--clear-groups",
                    Java.command(),
                    "-XX:-UsePerfData",
                    "-javaagent:" + readable + "/agent.jar=verbose",
                    "-cp",
                    readable.toString(),
                    Scenes.class.getName(),
                    "be-greeted",
                    "127.0.0.1",
                    "7000",
                    "10");

            assertThat(Tool.run(
                            folder, Stream.concat(hosts.on(0).stream(), client).toArray(String[]::new)))
                    .contains("greeted", "goes by TCP: no program of this user listens there");
        } finally {
            Tool.run(folder, "rm", "-r", readable.toString());
            Java.stop(server);
        }
    }
}
