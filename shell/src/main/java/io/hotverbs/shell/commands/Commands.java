package io.hotverbs.shell.commands;

import io.hotverbs.traffic.Workloads;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.Function;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Offers the commands to whatever Gogo runs in this framework. */
@Component(service = {})
public final class Commands {
    static final Map<String, Supplier<VerbsCommand>> BY_NAME = Map.ofEntries(
            Map.entry("devices", DevicesCommand::new),
            Map.entry("providers", ProvidersCommand::new),
            Map.entry("add", AddCommand::new),
            Map.entry("remove", RemoveCommand::new),
            Map.entry("swap", SwapCommand::new),
            Map.entry("rollback", RollbackCommand::new),
            Map.entry("firmware", FirmwareCommand::new),
            Map.entry("match", MatchCommand::new),
            Map.entry("pin", PinCommand::new),
            Map.entry("unpin", UnpinCommand::new),
            Map.entry("rescan", RescanCommand::new),
            Map.entry("history", HistoryCommand::new),
            Map.entry("pause", PauseCommand::new),
            Map.entry("soak", SoakCommand::new),
            Map.entry("perf", PerfCommand::new),
            Map.entry("pingpong", PingpongCommand::new),
            Map.entry("rping", RpingCommand::new),
            Map.entry("capture", CaptureCommand::new),
            Map.entry("decode", DecodeCommand::new),
            Map.entry("demo", DemoCommand::new),
            Map.entry("conformance", ConformanceCommand::new),
            Map.entry("counters", CountersCommand::new),
            Map.entry("rings", RingsCommand::new),
            Map.entry("trace", TraceCommand::new),
            Map.entry("fault", FaultCommand::new),
            Map.entry("doctor", DoctorCommand::new), Map.entry("gid", GidCommand::new), Map.entry("resetlink", ResetLinkCommand::new));

    private final List<ServiceRegistration<Function>> registrations = new ArrayList<>();

    @Activate
    public Commands(
            BundleContext context,
            @Reference DeviceAdmin devices,
            @Reference CardAdmin cards,
            @Reference Workloads workloads) {
        Services services = new Services(devices, cards, workloads, context);
        BY_NAME.forEach((name, command) -> registrations.add(context.registerService(
                Function.class,
                new CommandFunction(command, services),
                FrameworkUtil.asDictionary(Map.of(
                        CommandProcessor.COMMAND_SCOPE, "verbs", CommandProcessor.COMMAND_FUNCTION, new String[] {name
                        })))));
    }

    @Deactivate
    void withdraw() {
        registrations.forEach(ServiceRegistration::unregister);
    }
}
