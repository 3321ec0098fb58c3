package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two runtimes on two hosts. */
class NamespacesLabIT extends SandboxedTest {

    private TwoHosts hosts;
    private Console server;
    private Console client;

    @BeforeEach
    void join() throws Exception {
        hosts = new TwoHosts(folder);
        hosts.join();
        server = plug(0, "sim");
        client = plug(1, "hip08");
    }

    @AfterEach
    void part() throws Exception {
        hosts.part();
    }

    private Console plug(int side, String model) throws Exception {
        var console = new Console(hotverbs.startUnder(hosts.on(side)));
        console.run("verbs:add net0 --link udp --loss 0.01 --model " + model + " --address 192.0.2." + (side + 1));
        return console;
    }

    private void beginSoak(String flags) throws IOException {
        server.beginAndAwaitNotice("verbs:soak --device net0 --swaps 10 --timeout 20");
        client.beginAndAwaitNotice(
                "verbs:soak --device net0 --qps 16 --size 64k --swaps 10 --timeout 20 192.0.2.1" + flags);
    }

    /** Returns one of the IP counters of a side's namespace. */
    private static long ipCounter(Console side, String name) throws IOException {
        List<List<String>> table =
                Files.readAllLines(Path.of("/proc/" + side.run.process().pid() + "/net/snmp")).stream()
                        .map(line -> List.of(line.split(" ", -1)))
                        .toList();
        return Long.parseLong(table.get(1).get(table.get(0).indexOf(name)));
    }

    private void assertPassed() throws Exception {
        Console.assertSoakPassed(client.result(), 10);
        assertThat(server.result().get("swaps").getAsInt()).isEqualTo(10);
        assertThat(client.run("verbs:counters net0").get("packets_resent").getAsLong())
                .isPositive();
        client.leave();
        server.leave();
    }

    @Test
    void aSoakWithLossPasses() throws Exception {
        beginSoak("");

        assertPassed();
    }

    @Test
    void aPartitionShorterThanTheRetryBudgetLosesNothing() throws Exception {
        beginSoak(" --qp-timeout 17 --seconds 8");
        hosts.ip(1, "link set wire down");
        // A client that is only waiting for echoes sends nothing, so the packet that is lost may be the server's.
        long sentBefore = ipCounter(server, "OutRequests");
        await().atMost(Duration.ofSeconds(30))
                .until(() -> ipCounter(client, "OutNoRoutes") > 0 || ipCounter(server, "OutRequests") > sentBefore);
        hosts.ip(1, "link set wire up");

        assertPassed();
    }

    @Test
    void aLongerOneEndsInRetryExceeded() throws Exception {
        beginSoak(" --seconds 1000");
        hosts.ip(1, "link set wire down");

        Sandbox.Outcome outcome = client.run.finish();
        assertThat(outcome.err()).contains("the traffic with 192.0.2.1 has failed", "RETRY_EXC_ERR");
        assertThat(List.of(outcome.status(), server.run.finish().status())).containsOnly(1);
    }
}
