package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Diagnosis;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.Finding;
import io.hotverbs.verbs.admin.GidInfo;
import io.hotverbs.verbs.admin.HardwareAdmin;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:doctor",
        description = "Checks what real cards need of this host, and says what to install or change.",
        footer = "  verbs:doctor")
final class DoctorCommand extends VerbsCommand {
    @Override
    Diagnosis run(Services services) {
        HardwareAdmin hardware = services.requireHardware();
        List<Finding> findings = new ArrayList<>(hardware.diagnose());
        for (DeviceInfo device : services.devices().devices()) {
            if (services.isReal(device.name())) {
                findings.add(addressOf(device, hardware.gids(device.name())));
                findings.add(providerOf(device));
            }
        }
        return new Diagnosis(findings.stream().allMatch(Finding::ok), findings);
    }

    private static Finding providerOf(DeviceInfo device) {
        String subject = device.name() + " provider";
        return device.state() == DeviceState.ACTIVE
                ? new Finding(subject, true, device.provider() + ":" + device.providerVersion(), null)
                : new Finding(subject, false, String.valueOf(device.reason()), "mend that, and run verbs:rescan");
    }

    private static Finding addressOf(DeviceInfo device, List<GidInfo> gids) {
        String subject = device.name() + " address";
        for (GidInfo own : gids) {
            if (own.chosen()) {
                String gid = "GID " + own.index() + ", " + own.gid() + " (" + own.type() + ")";
                return new Finding(subject, true, gid + "; verbs:gid " + device.name() + " has the others", null);
            }
        }
        return new Finding(subject, false, "none", "give its network interface an IP address");
    }
}
