package io.hotverbs.core.jmx;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ReflectionException;

/** A device's state and counters, as attributes that can only be read. */
final class DeviceBean implements DynamicMBean {
    private record Reading(Class<?> type, Supplier<Object> value) {}

    private final Map<String, Reading> readings = new LinkedHashMap<>();

    DeviceBean(Device device, DeviceAdmin admin) {
        readings.put("State", new Reading(String.class, () -> device.state().name()));
        readings.put("Firmware", new Reading(String.class, device::firmware));
        readings.put(
                "Provider",
                new Reading(
                        String.class,
                        () -> admin.devices().stream()
                                .filter(info -> info.name().equals(device.name()) && info.provider() != null)
                                .map(info -> info.provider() + ":" + info.providerVersion())
                                .findAny()
                                .orElse("")));
        for (Counter counter : Counter.values()) {
            readings.put(
                    inCamelCase(counter),
                    new Reading(Long.class, () -> device.counters().getOrDefault(counter, 0L)));
        }
    }

    private static String inCamelCase(Counter counter) {
        return Pattern.compile("_")
                .splitAsStream(counter.name())
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    @Override
    public Object getAttribute(String name) throws AttributeNotFoundException {
        return Optional.ofNullable(readings.get(name))
                .orElseThrow(() -> new AttributeNotFoundException(name))
                .value()
                .get();
    }

    @Override
    public AttributeList getAttributes(String[] names) {
        return new AttributeList(Stream.of(names)
                .filter(readings::containsKey)
                .map(name -> new javax.management.Attribute(
                        name, requireNonNull(readings.get(name)).value().get()))
                .toList());
    }

    @Override
    public MBeanInfo getMBeanInfo() {
        MBeanAttributeInfo[] attributes = readings.entrySet().stream()
                .map(entry -> new MBeanAttributeInfo(
                        entry.getKey(), entry.getValue().type().getName(), entry.getKey(), true, false, false))
                .toArray(MBeanAttributeInfo[]::new);
        return new MBeanInfo(Device.class.getName(), "An RDMA device", attributes, null, null, null);
    }

    @Override
    public void setAttribute(javax.management.Attribute attribute) throws AttributeNotFoundException {
        throw new AttributeNotFoundException(attribute.getName() + " cannot be set");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
        return new AttributeList();
    }

    @Override
    public Object invoke(String operation, Object[] arguments, String[] signature) throws ReflectionException {
        throw new ReflectionException(new NoSuchMethodException(operation));
    }
}
