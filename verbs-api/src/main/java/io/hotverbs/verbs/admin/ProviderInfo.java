package io.hotverbs.verbs.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An active provider or extension at one moment.
 *
 * @param name the name in its manifest
 * @param version its bundle's version
 * @param bundleId its bundle's id
 * @param pciIds the cards that it drives, as hexadecimal {@code vendor:device}
 * @param firmware the range of firmware versions that it accepts
 * @param devices the names of the devices that it drives now
 * @param extensionOf null for a provider. An extension has here the name of its provider, and no PCI ids
 */
public record ProviderInfo(
        String name,
        String version,
        long bundleId,
        List<String> pciIds,
        String firmware,
        List<String> devices,
        @Nullable String extensionOf) {}
