package io.hotverbs.fabric;

import static io.hotverbs.verbs.Errno.EINTR;
import static io.hotverbs.verbs.Errno.EIO;
import static io.hotverbs.verbs.Errno.ENODEV;
import static io.hotverbs.verbs.Errno.ETIMEDOUT;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Dictionary;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.cm.ManagedServiceFactory;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Plugs and pulls cards by writing their configurations, and waits for the {@link Chassis} to act on them. */
@Component(immediate = true)
public final class Fabric implements CardAdmin {
    private static final long DEADLINE_SECONDS = 30;
    private static final String ANY_BUNDLE = "?";

    private final ConfigurationAdmin configurations;
    private final Chassis chassis;
    private final ServiceRegistration<ManagedServiceFactory> registration;

    @Activate
    public Fabric(BundleContext context, @Reference ConfigurationAdmin configurations)
            throws IOException, InvalidSyntaxException {
        this.configurations = configurations;
        this.chassis = new Chassis(context, this::flash);
        Map<String, Future<Boolean>> stored = expectStoredCards();
        var properties = FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_PID, FACTORY_PID));
        this.registration = context.registerService(ManagedServiceFactory.class, chassis, properties);
        stored.forEach((pid, plugged) -> {
            try {
                await(plugged, pid);
            } catch (VerbsException refusal) {
                Chassis.report(pid, refusal);
            }
        });
    }

    /** Whoever gets this service finds the stored cards plugged in. Temporary ones are what a killed workload left. */
    private Map<String, Future<Boolean>> expectStoredCards() throws IOException, InvalidSyntaxException {
        Map<String, Future<Boolean>> plugs = new HashMap<>();
        Configuration[] stored = configurations.listConfigurations(
                "(" + ConfigurationAdmin.SERVICE_FACTORYPID + "=" + FACTORY_PID + ")");
        for (Configuration configuration : Objects.requireNonNullElse(stored, new Configuration[0])) {
            if (Boolean.parseBoolean(
                    String.valueOf(configuration.getProperties().get("temporary"))
                            .strip())) {
                configuration.delete();
            } else {
                plugs.put(configuration.getPid(), chassis.nextPlug(configuration.getPid()));
            }
        }
        return plugs;
    }

    private void flash(String pid, String firmware) {
        try {
            Configuration configuration = configurations.getConfiguration(pid, ANY_BUNDLE);
            Dictionary<String, Object> settings = configuration.getProperties();
            if (settings == null) {
                throw new VerbsException(ENODEV, "the card has just been pulled");
            }
            settings.put("firmware", firmware);
            Future<Boolean> flashed = chassis.nextPlug(pid);
            configuration.update(settings);
            await(flashed, pid);
        } catch (IOException failure) {
            throw new VerbsException(EIO, "cannot store the configuration " + pid + ": " + failure, failure);
        }
    }

    @Deactivate
    void deactivate() {
        registration.unregister();
        chassis.close();
    }

    @Override
    public synchronized void plug(CardSpec card) {
        String name = CardSettings.parse(card.settings()).name();
        if (chassis.pidsByName().containsKey(name)) {
            throw Chassis.nameTaken(name);
        }
        try {
            Configuration configuration = configurations.getFactoryConfiguration(FACTORY_PID, name, ANY_BUNDLE);
            Future<Boolean> plugged = chassis.nextPlug(configuration.getPid());
            configuration.update(FrameworkUtil.asDictionary(card.settings()));
            try {
                await(plugged, name);
            } catch (VerbsException refusal) {
                configuration.delete();
                throw refusal;
            }
        } catch (IOException failure) {
            throw new VerbsException(EIO, "cannot store the configuration of " + name + ": " + failure, failure);
        }
    }

    @Override
    public synchronized void setLinkUp(String name, boolean up) {
        chassis.setLinkUp(pidOf(name), up);
    }

    @Override
    public void dropPacket(String name, String packet, int occurrence) {
        chassis.probeOf(pidOf(name)).drop(packet, occurrence);
    }

    @Override
    public void clearDrops(String name) {
        chassis.probeOf(pidOf(name)).clearDrops();
    }

    @Override
    public Recording record(String name) {
        return chassis.probeOf(pidOf(name)).record();
    }

    @Override
    public void startCapture(String name, Path file) {
        chassis.probeOf(pidOf(name)).startCapture(file);
    }

    @Override
    public long stopCapture(String name) {
        return chassis.probeOf(pidOf(name))
                .stopCapture()
                .orElseThrow(() -> new VerbsException(Errno.ENOENT, name + " is not being captured"));
    }

    private String pidOf(String name) {
        Map<String, String> pids = chassis.pidsByName();
        String pid = pids.get(name);
        if (pid == null) {
            throw new VerbsException(ENODEV, "no modelled card is named '" + name + "'; there are " + pids.keySet());
        }
        return pid;
    }

    @Override
    public synchronized void unplug(String name) {
        String pid = pidOf(name);
        try {
            Future<Boolean> pulled = chassis.nextPull(pid);
            configurations.getConfiguration(pid, ANY_BUNDLE).delete();
            await(pulled, name);
        } catch (IOException failure) {
            throw new VerbsException(EIO, "cannot delete the configuration of " + name + ": " + failure, failure);
        }
    }

    private static void await(Future<Boolean> change, String name) {
        try {
            change.get(DEADLINE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException failure) {
            throw (VerbsException) requireNonNull(failure.getCause());
        } catch (TimeoutException late) {
            throw new VerbsException(
                    ETIMEDOUT, "the change to " + name + " was not applied within " + DEADLINE_SECONDS + " s", late);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new VerbsException(EINTR, "interrupted while waiting for " + name, interrupt);
        }
    }
}
