package io.hotverbs.itest.osgi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.junit.Test;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.osgi.framework.Bundle;
import org.osgi.service.metatype.AttributeDefinition;
import org.osgi.service.metatype.MetaTypeService;
import org.osgi.service.metatype.ObjectClassDefinition;

/** Somebody else's framework, with the fewest bundles that the manual lists. */
public class HostIT extends InFramework {
    @Override
    @Configuration
    public Option[] framework() throws IOException {
        return Bundles.leastAndWitness();
    }

    private <T> T use(Class<T> type) {
        return context.getService(context.getServiceReference(type));
    }

    @Test
    public void itCarriesAChannelThroughASwapWithNothingElse() throws Exception {
        assertTrue(devices.devices().isEmpty());
        assertNull(context.getServiceReference("org.osgi.service.event.EventAdmin"));
        start("channel");
        cards.plug(CardSpec.of("own0", "sim"));
        Device device = service("own0");

        try (VerbsServer server = VerbsServer.listen(device, 0);
                VerbsChannel client = VerbsChannel.connect(device, device.gid(), server.port());
                VerbsChannel accepted = server.accept()) {
            client.write(UTF_8.encode("before, "));
            assertEquals(
                    "sim:2.0.0",
                    devices.swap("own0", copyOf("provider.sim", "2.0.0", Map.of()))
                            .to());
            client.write(UTF_8.encode("after"));
            client.shutdownOutput();
            assertEquals("before, after", Channels.newReader(accepted, UTF_8).readAllAsString());
        }
    }

    @Test
    public void eventAdminComesAndGoesWithoutTouchingADevice() throws Exception {
        cards.plug(CardSpec.of("own0", "sim"));
        Loop loop = Loop.on(service("own0"));
        Bundle events = start("org.apache.felix.eventadmin");
        devices.swap("own0", copyOf("provider.sim", "2.0.0", Map.of()));

        events.uninstall();
        refresh(null);

        loop.assertWorks();
    }

    @Test
    public void itsSocketsAreAServiceThatTakesItsCardAway() throws Exception {
        start("channel");
        start("nio");
        var reference = context.getServiceReferences(SelectorProvider.class, "(verbs.sockets=true)")
                .iterator()
                .next();
        SelectorProvider provider = context.getService(reference);

        try (var listener = provider.openServerSocketChannel()
                        .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                var client = provider.openSocketChannel()) {
            client.connect(listener.getLocalAddress());
            client.write(UTF_8.encode("by verbs"));
            assertContains(client.toString(), "on nio-shm");
            try (var accepted = listener.accept()) {
                client.shutdownOutput();
                assertEquals("by verbs", Channels.newReader(accepted, UTF_8).readAllAsString());

                reference.getBundle().stop();
                assertThrows(IOException.class, () -> client.read(ByteBuffer.allocate(1)));
            }
        }
        assertTrue(devices.devices().isEmpty());
    }

    @Test
    public void theCommandsWorkInItsOwnGogo() throws Exception {
        for (String bundle : List.of(
                "org.apache.felix.gogo.runtime", "gson", "picocli", "channel", "traffic", "conformance", "shell")) {
            start(bundle);
        }
        assertContains(
                Gogo.run(this, "verbs:add own0; verbs:traffic own0; verbs:swap own0 sim; verbs:traffic --stop"),
                "passed");
    }

    /** Apart from the test, whose class is loaded before there is a Gogo. */
    private static final class Gogo {
        static String run(HostIT host, String line) throws Exception {
            var nowhere = OutputStream.nullOutputStream();
            try (CommandSession session =
                    host.use(CommandProcessor.class).createSession(InputStream.nullInputStream(), nowhere, nowhere)) {
                return session.format(session.execute(line), Converter.INSPECT).toString();
            }
        }
    }

    @Test
    public void theMetatypeHasEachSettingOfACard() throws Exception {
        start("org.apache.felix.metatype");
        Set<String> accepted = new TreeSet<>();
        for (CardSpec card : List.of(
                CardSpec.of("a", "hfi1"), CardSpec.of("a", "sim").link("udp").address("127.0.0.1"))) {
            String refusal = assertThrows(VerbsException.class, () -> cards.plug(card.set("other", 1)))
                    .reason();
            accepted.addAll(List.of(refusal.replaceFirst(".*there are ", "").split(", ", -1)));
        }

        assertEquals(accepted, Metatype.settingsOf(this, "io.hotverbs.fabric", CardAdmin.FACTORY_PID));
        assertEquals(
                Set.of(
                        "park.timeout.ms",
                        "step.timeout.ms",
                        "cut.timeout.ms",
                        "hang.timeout.ms",
                        "probation.ms",
                        "wait.poll.us"),
                Metatype.settingsOf(this, "io.hotverbs.verbs.core", "io.hotverbs.core"));
    }

    private static final class Metatype {
        static Set<String> settingsOf(HostIT host, String bundle, String pid) {
            ObjectClassDefinition definition = host.use(MetaTypeService.class)
                    .getMetaTypeInformation(host.bundle(bundle))
                    .getObjectClassDefinition(pid, null);
            return Stream.of(definition.getAttributeDefinitions(ObjectClassDefinition.ALL))
                    .map(AttributeDefinition::getID)
                    .collect(Collectors.toSet());
        }
    }
}
