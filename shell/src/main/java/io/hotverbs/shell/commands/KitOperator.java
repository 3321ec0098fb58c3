package io.hotverbs.shell.commands;

import static io.hotverbs.verbs.Errno.ENODEV;

import io.hotverbs.conformance.Operator;
import io.hotverbs.conformance.SpareCard;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceInfo;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Gives the conformance kit its swaps, and spare cards that are like the one being checked. */
final class KitOperator implements Operator {
    private final Services services;
    private final String subject;
    private final AtomicLong swaps = new AtomicLong();

    KitOperator(Services services, String subject) {
        this.services = services;
        this.subject = subject;
    }

    /** Swaps a device to the provider that drives the subject now. */
    void swap(String device) {
        services.devices().swap(device, subjectProvider());
        swaps.incrementAndGet();
    }

    long swaps() {
        return swaps.get();
    }

    @Override
    public List<String> deviceNames() {
        return DeviceLease.names(services.bundle());
    }

    @Override
    public SpareCard plugSpare() {
        DeviceInfo like = subject();
        String name = "spare-" + UUID.randomUUID();
        services.cards()
                .plug(CardSpec.of(name, like.model())
                        .firmware(like.firmware())
                        // A second card on a network would need an address of its own.
                        .link(like.link().equals("shm") ? "shm" : "local")
                        .temporary());
        try {
            // A new card starts on the highest version, which need not be the subject's.
            services.devices().swap(name, subjectProvider());
            return spare(name, DeviceLease.of(services.bundle(), name).device());
        } catch (RuntimeException failure) {
            services.cards().unplug(name);
            throw failure;
        }
    }

    private String subjectProvider() {
        DeviceInfo now = subject();
        return now.provider() + ":" + now.providerVersion();
    }

    private DeviceInfo subject() {
        return services.find(subject).orElseThrow(() -> new VerbsException(ENODEV, subject + " has been removed"));
    }

    private SpareCard spare(String name, Device device) {
        return new SpareCard() {
            @Override
            public Device device() {
                return device;
            }

            @Override
            public void swap() {
                KitOperator.this.swap(name);
            }

            @Override
            public void setLinkUp(boolean up) {
                services.cards().setLinkUp(name, up);
            }

            // Pulling the card unregisters its service, which ends the lease too.
            @Override
            public void unplug() {
                services.cards().unplug(name);
            }
        };
    }
}
