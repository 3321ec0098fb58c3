package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.junit.Before;
import org.osgi.framework.InvalidSyntaxException;

/** Two lossy sim cards, and a consumer whose traffic between them is checked around each disruption. */
public abstract class UnderTraffic extends InFramework {
    private Consumer<Runnable> witness;

    @Before
    public void plugCards() throws InvalidSyntaxException {
        plug("sim");
    }

    @SuppressWarnings("unchecked")
    void plug(String model) throws InvalidSyntaxException {
        for (String name : List.of("left", "right")) {
            cards.plug(withFaults(CardSpec.of(name, model).link("shm").seed(name.length())));
        }
        witness = (Consumer<Runnable>)
                context.getService(context.getServiceReferences(Consumer.class.getName(), "(witness=true)")[0]);
    }

    CardSpec withFaults(CardSpec card) {
        return card.loss(0.01).duplication(0.01).reordering(0.01);
    }

    /** Puts cards of another model in the place of the two. */
    void replug(String model) throws InvalidSyntaxException {
        cards.unplug("left");
        cards.unplug("right");
        plug(model);
    }

    /** Runs an action while completions are unpolled, a message is half sent and atomics wait behind it. */
    void inMidTraffic(Action disruption) {
        int activations = activations();
        witness.accept(() -> unchecked(disruption));
        assertEquals(activations, activations());
    }

    int activations() {
        return ((IntSupplier) witness).getAsInt();
    }

    /** Requires a refusal that names its cause, after which the left card has the provider that it had. */
    void assertRefused(String cause, Runnable request) {
        DeviceInfo before = device("left");
        int bundles = context.getBundles().length;
        inMidTraffic(() ->
                assertContains(assertThrows(VerbsException.class, request::run).getMessage(), cause));
        assertEquals(before, device("left"));
        assertEquals(bundles, context.getBundles().length);
    }

    Path providerJar(String version, Map<String, String> headers) throws IOException {
        return copyOf("provider.sim", version, headers);
    }

    Path saboteur(String fault, String writes, String reads) throws IOException {
        return copyOf(
                "saboteur",
                "7.0.0",
                Map.of(
                        "Fault",
                        fault,
                        "Provide-Capability",
                        "io.hotverbs.provider;io.hotverbs.provider=saboteur;pci=\"0000:0001\";writes=" + writes
                                + ";reads:List<String>=\"" + reads + "\""));
    }

    Path saboteur(String fault) throws IOException {
        return saboteur(fault, "sim.1", "sim.1");
    }
}
