package io.hotverbs.hardware;

import io.hotverbs.hardware.ffi.Library;
import io.hotverbs.hardware.port.LockedMemory;
import io.hotverbs.hardware.port.Port;
import io.hotverbs.hardware.port.Sysfs;
import io.hotverbs.verbs.admin.Finding;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Checks what a real card needs of this host. */
record Doctor(Sysfs root, Path nodes, Predicate<String> canLoad) {
    private static final long ENOUGH_LOCKED_BYTES = 64 << 20;

    static boolean canDriveCards() {
        return isLinux64() && Library.find(Library.IBVERBS).isPresent();
    }

    private static boolean isLinux64() {
        return System.getProperty("os.name").equals("Linux") && ValueLayout.ADDRESS.byteSize() == Long.BYTES;
    }

    List<Finding> examine() {
        List<Finding> findings = new ArrayList<>();
        findings.add(finding(
                "64-bit Linux",
                isLinux64(),
                System.getProperty("os.name") + " on " + System.getProperty("os.arch"),
                "real cards need it; the modelled ones work here"));
        findings.add(library(
                Library.IBVERBS,
                "install libibverbs1 and ibverbs-providers (Debian, Ubuntu) or libibverbs (Fedora, RHEL)"));
        findings.add(library(
                Library.RDMACM, "to listen and dial, install librdmacm1 (Debian, Ubuntu) or librdmacm (Fedora, RHEL)"));
        Path verbs = root.folder("class/infiniband_verbs").path();
        findings.add(finding(
                "kernel support",
                Files.isDirectory(verbs),
                (Files.isDirectory(verbs) ? "" : "no ") + verbs,
                "modprobe ib_uverbs"));
        List<Port> ports = Port.allIn(root);
        findings.add(finding(
                "cards",
                !ports.isEmpty(),
                ports.isEmpty()
                        ? "none in " + root.folder("class/infiniband").path()
                        : ports.stream().map(Port::name).collect(Collectors.joining(", ")),
                "load the card's kernel driver; or for Soft-RoCE: rdma link add rxe0 type rxe netdev eth0"));
        if (!ports.isEmpty()) {
            findings.add(node("connection manager", "rdma_cm", "modprobe rdma_ucm"));
            OptionalLong locked = LockedMemory.limit();
            findings.add(finding(
                    "locked memory",
                    locked.orElse(Long.MAX_VALUE) >= ENOUGH_LOCKED_BYTES,
                    locked.isEmpty() ? "unlimited" : locked.getAsLong() + " bytes",
                    "all registered memory counts against it: " + LockedMemory.ADVICE));
            ports.forEach(port -> findings.addAll(examine(port)));
        }
        return findings;
    }

    private List<Finding> examine(Port port) {
        if (!port.speaksInfiniBandTransport()) {
            return List.of(finding(
                    port.name(),
                    false,
                    "its node type is " + port.card().read("node_type"),
                    "only RoCE, InfiniBand and Omni-Path cards can be used"));
        }
        return List.of(
                node(port.name() + " access", port.node(), "check that udev runs"),
                finding(
                        port.name() + " link",
                        port.isActive(),
                        port.isActive() ? "active" : "down",
                        port.isEthernet()
                                ? "check the cable, and bring its network interface up"
                                : "check the cable, and that a subnet manager runs"));
    }

    private Finding library(String file, String advice) {
        boolean loads = canLoad.test(file);
        return finding(file, loads, loads ? "loaded" : "not on the dynamic linker's path", advice);
    }

    private Finding node(String subject, String name, String ifMissing) {
        Path node = nodes.resolve(name);
        return Files.exists(node)
                ? finding(
                        subject,
                        Files.isWritable(node),
                        node + (Files.isWritable(node) ? "" : " is not writable"),
                        "give this user read and write access to it")
                : finding(subject, false, "no " + node, ifMissing + "; in a container, pass " + nodes + " in");
    }

    private static Finding finding(String subject, boolean ok, String found, String advice) {
        return new Finding(subject, ok, found, ok ? null : advice);
    }
}
