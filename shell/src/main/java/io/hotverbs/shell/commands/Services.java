package io.hotverbs.shell.commands;

import io.hotverbs.verbs.admin.HardwareAdmin;
import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.spi.CardIdentity;
import java.util.Optional;

import io.hotverbs.traffic.Workloads;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.DeviceAdmin;
import org.osgi.framework.BundleContext;

/** What the commands work with. */
record Services(DeviceAdmin devices, CardAdmin cards, Workloads workloads, BundleContext bundle) {
/** It is there only with the hardware bundle. */
Optional<HardwareAdmin> hardware() { return Optional.ofNullable(bundle.getServiceReference(HardwareAdmin.class)).map(bundle::getService); }

HardwareAdmin requireHardware() { return hardware().orElseThrow(() -> CommandException.failure("real cards need the bundle io.hotverbs.hardware, which is not active")); }

boolean isReal(String device) { return devices.match(device).flags().contains(CardIdentity.HARDWARE); }
}
