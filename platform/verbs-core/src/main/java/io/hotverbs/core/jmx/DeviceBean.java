package io.hotverbs.core.jmx;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hotverbs.core.monitor.Monitor;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.SwapRecord;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanException;
import javax.management.MBeanInfo;
import javax.management.MBeanNotificationInfo;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.Notification;
import javax.management.NotificationBroadcasterSupport;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.jspecify.annotations.Nullable;

/** A device's state and counters, the operations that swap it, and notifications of its swaps. All its types are the JDK's, as a remote client needs. */
final class DeviceBean extends NotificationBroadcasterSupport implements DynamicMBean {
    private static final String DONE = "io.hotverbs.swap.done";
    private static final String FAILED = "io.hotverbs.swap.failed";

    private record Value(Class<?> type, Supplier<Object> now) {}

    /** Its parameters are texts, and it returns the provider that the device has then. */
    private record Operation(
            String name, List<String> parameters, String description, Function<List<String>, String> action) {}

    private final String device;
    private final Monitor monitor;
    private final Map<String, Value> values = new LinkedHashMap<>();
    private final List<Operation> operations;
    private long notifications;

    DeviceBean(String device, DeviceAdmin admin, Monitor monitor) {
        super(new MBeanNotificationInfo(
                new String[] {DONE, FAILED}, Notification.class.getName(), "A swap was made or has failed"));
        this.device = device;
        this.monitor = monitor;
        values.put(
                "State",
                new Value(
                        String.class,
                        () -> info().map(DeviceInfo::state)
                                .orElse(DeviceState.LOST)
                                .name()));
        values.put("Reason", text(DeviceInfo::reason));
        values.put("Firmware", text(DeviceInfo::firmware));
        values.put(
                "Provider",
                text(info -> info.provider() == null ? null : info.provider() + ":" + info.providerVersion()));
        values.put("PinnedTo", text(DeviceInfo::pinnedTo));
        for (Counter counter : Counter.values()) {
            values.put(
                    inCamelCase(counter),
                    new Value(
                            Long.class,
                            () -> monitor.read(device)
                                    .map(reading -> reading.counters().get(counter))
                                    .orElse(0L)));
        }
        operations = List.of(
                new Operation(
                        "swap",
                        List.of("provider"),
                        "Swaps to NAME or NAME:VERSION",
                        given -> admin.swap(device, given.getFirst()).to()),
                new Operation(
                        "swapToJar",
                        List.of("path"),
                        "Installs a provider's jar and swaps to it",
                        given -> admin.swap(device, Path.of(given.getFirst())).to()),
                new Operation(
                        "rollback",
                        List.of(),
                        "Swaps back, and puts the present provider in quarantine",
                        _ -> admin.rollBack(device).to()),
                new Operation(
                        "pin",
                        List.of("provider"),
                        "Keeps the device on this provider, or on the present one if that is empty",
                        given -> admin.pin(device, given.getFirst().isEmpty() ? null : given.getFirst())),
                new Operation("unpin", List.of(), "Takes the pin away", _ -> {
                    admin.unpin(device);
                    return String.valueOf(
                            requireNonNull(values.get("Provider")).now().get());
                }));
    }

    static Stream<DeviceInfo> shownBy(Monitor monitor) {
        return Stream.concat(monitor.devices().stream(), monitor.pulledInUse().stream());
    }

    private Optional<DeviceInfo> info() {
        return shownBy(monitor).filter(info -> info.name().equals(device)).findAny();
    }

    private Value text(Function<DeviceInfo, @Nullable String> part) {
        return new Value(String.class, () -> info().map(part).orElse(""));
    }

    private static String inCamelCase(Counter counter) {
        return Pattern.compile("_")
                .splitAsStream(counter.name())
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    /** Only one thread calls it. */
    void announce(SwapRecord swap, ObjectName source) {
        String from = requireNonNullElse(swap.from(), "");
        String failure = requireNonNullElse(swap.failure(), "");
        var notification = new Notification(
                swap.failure() == null ? DONE : FAILED,
                source,
                ++notifications,
                swap.time().toEpochMilli(),
                device + ": " + from + " -> " + swap.to() + (failure.isEmpty() ? "" : ": " + failure));
        notification.setUserData(new TreeMap<String, Object>(Map.of(
                "device",
                device,
                "cause",
                swap.cause().name(),
                "from",
                from,
                "to",
                swap.to(),
                "pause_us",
                swap.pause().toNanos() / 1000,
                "failure",
                failure)));
        sendNotification(notification);
    }

    @Override
    public Object getAttribute(String name) throws AttributeNotFoundException {
        return Optional.ofNullable(values.get(name))
                .orElseThrow(() -> new AttributeNotFoundException(name))
                .now()
                .get();
    }

    @Override
    public AttributeList getAttributes(String[] names) {
        return new AttributeList(Stream.of(names)
                .filter(values::containsKey)
                .map(name -> new Attribute(
                        name, requireNonNull(values.get(name)).now().get()))
                .toList());
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
        throw new AttributeNotFoundException(attribute.getName() + " cannot be set");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
        return new AttributeList();
    }

    @Override
    public Object invoke(String name, @Nullable Object @Nullable [] arguments, String @Nullable [] signature)
            throws ReflectionException, MBeanException {
        List<String> given = arguments == null
                ? List.of()
                : Arrays.stream(arguments)
                        .map(argument -> Objects.toString(argument, "").strip())
                        .toList();
        Operation operation = operations.stream()
                .filter(known -> known.name().equals(name) && known.parameters().size() == given.size())
                .findAny()
                .orElseThrow(() -> new ReflectionException(new NoSuchMethodException(name)));
        try {
            return operation.action().apply(given);
        } catch (VerbsException failure) {
            throw new MBeanException(new IllegalStateException(failure.getMessage()), failure.getMessage());
        }
    }

    @Override
    public MBeanInfo getMBeanInfo() {
        MBeanAttributeInfo[] attributes = values.entrySet().stream()
                .map(entry -> new MBeanAttributeInfo(
                        entry.getKey(), entry.getValue().type().getName(), entry.getKey(), true, false, false))
                .toArray(MBeanAttributeInfo[]::new);
        MBeanOperationInfo[] actions =
                operations.stream().map(DeviceBean::describe).toArray(MBeanOperationInfo[]::new);
        return new MBeanInfo(
                Device.class.getName(), "An RDMA device", attributes, null, actions, getNotificationInfo());
    }

    private static MBeanOperationInfo describe(Operation operation) {
        String text = String.class.getName();
        MBeanParameterInfo[] parameters = operation.parameters().stream()
                .map(name -> new MBeanParameterInfo(name, text, name))
                .toArray(MBeanParameterInfo[]::new);
        return new MBeanOperationInfo(
                operation.name(), operation.description(), parameters, text, MBeanOperationInfo.ACTION);
    }
}
