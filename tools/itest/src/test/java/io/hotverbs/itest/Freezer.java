package io.hotverbs.itest;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverObject;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.Rings;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Stands between the core and a provider, to store all that a driver hands to its successor, or to hand over what was
 * stored in its place.
 */
final class Freezer implements Provider {
    private final Provider provider;
    private final Map<String, MemorySegment> rings = new TreeMap<>();
    private final List<DriverObject> objects = new ArrayList<>();
    private final List<byte[]> stored = new ArrayList<>();

    Freezer(Provider provider) {
        this.provider = provider;
    }

    private interface Around {
        Object call(Method method, Object[] arguments) throws ReflectiveOperationException;
    }

    private static <T> T proxy(Class<T> type, Around around) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, arguments) -> around.call(method, arguments)));
    }

    @Override
    public Driver attach(Card card, Host host) {
        Driver driver = provider.attach(
                card,
                proxy(
                        Host.class,
                        (method, arguments) -> method.getName().equals("cardMemory")
                                ? watched("card", host.cardMemory())
                                : method.invoke(host, arguments)));
        return proxy(Driver.class, (method, arguments) -> {
            if (!method.getName().startsWith("create")) {
                return method.invoke(driver, arguments);
            }
            arguments[arguments.length - 1] =
                    watched("object " + objects.size(), (Rings) arguments[arguments.length - 1]);
            return replaceable(method.getReturnType(), (DriverObject) method.invoke(driver, arguments));
        });
    }

    private Rings watched(String owner, Rings real) {
        return proxy(Rings.class, (method, arguments) -> {
            Object ring = method.invoke(real, arguments);
            if (arguments != null) {
                rings.put(
                        owner + ": " + arguments[0],
                        ring instanceof long[] words ? MemorySegment.ofArray(words) : (MemorySegment) ring);
            }
            return ring;
        });
    }

    private Object replaceable(Class<?> type, DriverObject object) {
        int place = objects.size();
        objects.add(object);
        return proxy(type, (method, arguments) -> {
            if (method.getName().equals("checkpoint") && !stored.isEmpty()) {
                ((ByteBuffer) arguments[0]).put(stored.get(place));
                return null;
            }
            return method.invoke(object, arguments);
        });
    }

    void save(DataOutputStream out, long nowNs) throws IOException {
        out.writeInt(rings.size());
        for (Map.Entry<String, MemorySegment> ring : rings.entrySet()) {
            out.writeUTF(ring.getKey());
            write(out, ring.getValue().toArray(JAVA_BYTE));
        }
        for (DriverObject object : objects) {
            ByteBuffer checkpoint = ByteBuffer.allocate(object.checkpointBytes());
            object.checkpoint(checkpoint, nowNs);
            write(out, Arrays.copyOf(checkpoint.array(), checkpoint.position()));
        }
    }

    private static void write(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    void load(DataInputStream in) throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            String name = in.readUTF();
            byte[] content = in.readNBytes(in.readInt());
            assertThat(rings).containsKey(name);
            assertThat(rings.get(name).byteSize()).as(name).isEqualTo(content.length);
            rings.get(name).copyFrom(MemorySegment.ofArray(content));
        }
        while (stored.size() < objects.size()) {
            stored.add(in.readNBytes(in.readInt()));
        }
    }
}
