package org.example.tiny;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

final class ManifestIT {
    @Test
    void importsPublicPackagesOnly() throws IOException {
        try (var jar = new JarFile("target/tiny.jar")) {
            String imports = jar.getManifest().getMainAttributes().getValue("Import-Package");
            assertThat(imports.replaceAll(";version=\"[^\"]*\"", ""))
                    .isEqualTo("io.hotverbs.verbs,io.hotverbs.verbs.spi");
        }
    }
}
