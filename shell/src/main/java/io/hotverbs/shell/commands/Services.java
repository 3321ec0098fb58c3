package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.traffic.Workloads;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.HardwareAdmin;
import io.hotverbs.verbs.spi.CardIdentity;
import java.util.List;
import java.util.Optional;
import org.osgi.framework.BundleContext;

/** What the commands work with. */
record Services(
        DeviceAdmin devices,
        CardAdmin cards,
        Workloads workloads,
        BundleContext bundle,
        ThroughputSampler meter,
        BackgroundRun background) {
    static Services of(DeviceAdmin devices, CardAdmin cards, Workloads workloads, BundleContext bundle) {
        var meter = new ThroughputSampler(bundle);
        return new Services(devices, cards, workloads, bundle, meter, new BackgroundRun(meter));
    }

    /** Returns the service of the hardware bundle, if that is active. */
    Optional<HardwareAdmin> hardware() {
        return Optional.ofNullable(bundle.getServiceReference(HardwareAdmin.class))
                .map(bundle::getService);
    }

    HardwareAdmin requireHardware() {
        return hardware()
                .orElseThrow(() -> CommandException.failure(
                        "real cards need the bundle io.hotverbs.hardware, which is not active"));
    }

    boolean isReal(String device) {
        return devices.match(device).flags().contains(CardIdentity.HARDWARE);
    }

    Optional<DeviceInfo> find(String name) {
        return devices.devices().stream()
                .filter(device -> device.name().equals(name))
                .findFirst();
    }

    DeviceInfo infoOf(String name) {
        return find(name)
                .orElseThrow(() -> CommandException.failure("no device is named '" + name + "'; there are "
                        + devices.devices().stream().map(DeviceInfo::name).toList()));
    }

    /** Returns the first other card of the same model and link. */
    Optional<String> twinOf(String name) {
        DeviceInfo self = infoOf(name);
        return devices.devices().stream()
                .filter(other -> !other.name().equals(name)
                        && other.model().equals(self.model())
                        && other.link().equals(self.link()))
                .map(DeviceInfo::name)
                .findFirst();
    }

    void requireReachable(String one, String other) {
        List<DeviceInfo> ends = List.of(infoOf(one), infoOf(other));
        for (DeviceInfo end : ends) {
            if (end.state() != DeviceState.ACTIVE) {
                throw CommandException.failure(end.name() + " has no driver: " + end.reason());
            }
        }
        if (ends.stream().map(end -> end.model().equals("hfi1")).distinct().count() > 1) {
            throw CommandException.failure("an hfi1 card reaches only other hfi1 cards");
        }
    }
}
