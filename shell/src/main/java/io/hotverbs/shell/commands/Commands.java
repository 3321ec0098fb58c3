package io.hotverbs.shell.commands;

import io.hotverbs.shell.Assistant;
import io.hotverbs.traffic.Workloads;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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
import picocli.CommandLine.Command;

/** Offers the commands to whatever Gogo runs in this framework. */
@Component(service = {})
public final class Commands {
    private static final String SCOPE = "verbs";

    /** In the order of the help. */
    static final Map<String, Supplier<VerbsCommand>> BY_NAME = byName(List.of(
            HelpCommand::new,
            DevicesCommand::new,
            InfoCommand::new,
            AddCommand::new,
            RemoveCommand::new,
            DoctorCommand::new,
            GidCommand::new,
            ProvidersCommand::new,
            MatchCommand::new,
            SwapCommand::new,
            RollbackCommand::new,
            FirmwareCommand::new,
            PinCommand::new,
            UnpinCommand::new,
            QuarantineCommand::new,
            RescanCommand::new,
            HistoryCommand::new,
            DemoCommand::new,
            SendCommand::new,
            ReceiveCommand::new,
            TrafficCommand::new,
            TopCommand::new,
            StatsCommand::new,
            CountersCommand::new,
            QpsCommand::new,
            SoakCommand::new,
            PerfCommand::new,
            PauseCommand::new,
            PingpongCommand::new,
            RpingCommand::new,
            ConformanceCommand::new,
            TraceCommand::new,
            RingsCommand::new,
            CaptureCommand::new,
            DecodeCommand::new,
            FaultCommand::new,
            ResetLinkCommand::new));

    private final List<ServiceRegistration<?>> registrations = new ArrayList<>();
    private final Services services;

    @Activate
    public Commands(
            BundleContext context,
            @Reference DeviceAdmin devices,
            @Reference CardAdmin cards,
            @Reference Workloads workloads) {
        services = Services.of(devices, cards, workloads, context);
        BY_NAME.forEach((name, command) -> registrations.add(context.registerService(
                Function.class,
                new CommandFunction(command, services),
                FrameworkUtil.asDictionary(Map.of(
                        CommandProcessor.COMMAND_SCOPE, SCOPE, CommandProcessor.COMMAND_FUNCTION, new String[] {name
                        })))));
        registrations.add(context.registerService(Assistant.class, new Vocabulary(services), null));
    }

    private static Map<String, Supplier<VerbsCommand>> byName(List<Supplier<VerbsCommand>> commands) {
        Map<String, Supplier<VerbsCommand>> byName = new LinkedHashMap<>();
        commands.forEach(command -> byName.put(
                withoutScope(
                        command.get().getClass().getAnnotation(Command.class).name()),
                command));
        return Collections.unmodifiableMap(byName);
    }

    static Optional<VerbsCommand> named(String name) {
        return Optional.ofNullable(BY_NAME.get(withoutScope(name))).map(Supplier::get);
    }

    private static String withoutScope(String name) {
        return name.toLowerCase(Locale.ROOT).replaceFirst("^" + SCOPE + ":", "");
    }

    @Deactivate
    void withdraw() {
        registrations.forEach(ServiceRegistration::unregister);
        services.background().abandon();
    }
}
