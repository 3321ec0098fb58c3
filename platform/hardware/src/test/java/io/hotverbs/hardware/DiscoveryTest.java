package io.hotverbs.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.hardware.port.GidTable;
import io.hotverbs.hardware.port.Port;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.admin.Finding;
import io.hotverbs.verbs.spi.CardIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiscoveryTest {
    private FakeSysfs sysfs;

    @BeforeEach
    void start(@TempDir Path folder) {
        sysfs = new FakeSysfs(folder);
    }

    private Port onlyPort() {
        return assertThat(Port.allIn(sysfs.root())).singleElement().actual();
    }

    @Test
    void aCardIsKnownByItsDriverPciIdAndFirmware() throws IOException {
        sysfs.card("ibp3s0", "uverbs0", "1.27.0")
                .set("ibp3s0", "device/vendor", "0x8086")
                .set("ibp3s0", "device/device", "0x24f0");
        Files.createSymbolicLink(
                sysfs.path().resolve("class/infiniband/ibp3s0/device/driver"), Path.of("../../bus/pci/drivers/hfi1"));

        assertThat(onlyPort().identity())
                .isEqualTo(new CardIdentity("hfi1", "8086:24f0", "1.27.0", Set.of(CardIdentity.HARDWARE)));
    }

    @ParameterizedTest
    @CsvSource({
        "16.35.2000, 16.35.2000",
        "8.37.7.0, 8.37.7",
        "'8. 37. 7. 0', 8.37.7",
        "1.71, 1.71",
        "'', 0.0.0",
        "n/a, 0.0.0"
    })
    void theFirstThreeNumbersOfAVersionCount(String written, String read) throws IOException {
        sysfs.card("rxe0", "uverbs0", written);

        assertThat(onlyPort().identity())
                .isEqualTo(new CardIdentity("rxe", "0000:0000", read, Set.of(CardIdentity.HARDWARE)));
    }

    @Test
    void eachPortIsADevice() throws IOException {
        sysfs.card("mlx4_0", "uverbs0", "2.42.5000").set("mlx4_0", "ports/2/state", "1: DOWN");

        assertThat(Port.allIn(sysfs.root()))
                .extracting(port -> port.name() + " " + port.isActive())
                .containsExactly("mlx4_0 true", "mlx4_0.2 false");
    }

    @Test
    void theAddressIsARoutableOneOfRoceV2UnlessAnotherIsChosen() throws IOException {
        sysfs.card("mlx5_0", "uverbs0", "16.35.2000")
                .gid("mlx5_0", 0, "fe80:0000:0000:0000:0000:0000:0000:0007", "RoCE v2")
                .gid("mlx5_0", 1, "2001:0db8:0000:0000:0000:0000:0000:0007", "RoCE v2")
                .gid("mlx5_0", 2, "0000:0000:0000:0000:0000:ffff:c000:0207", "IB/RoCE v1")
                .gid("mlx5_0", 3, "0000:0000:0000:0000:0000:ffff:c000:0207", "RoCE v2")
                .gid("mlx5_0", 4, "0000:0000:0000:0000:0000:0000:0000:0000", "");
        var table = new GidTable(onlyPort());

        assertThat(table.slots()).hasSize(4);
        assertThat(table.own().orElseThrow().index()).isEqualTo(3);
        assertThat(Stream.of("192.0.2.9", "2001:db8::9", "fe80::9")
                        .map(peer ->
                                table.sourceFor(Gid.parse(peer)).orElseThrow().index()))
                .containsExactly(3, 1, 0);
        table.prefer(2);
        assertThat(table.sourceFor(Gid.parse("192.0.2.9")).orElseThrow().index())
                .isEqualTo(2);
        table.prefer(4);
        assertThat(table.own().orElseThrow().index()).isEqualTo(3);
    }

    private Map<String, String> advice(boolean hasLibraries) {
        return new Doctor(sysfs.root(), sysfs.path().resolve("dev"), _ -> hasLibraries)
                .examine().stream()
                        .filter(finding -> !finding.ok())
                        .collect(Collectors.toMap(Finding::subject, Finding::toString));
    }

    @Test
    void theDoctorSaysWhatABareHostLacks() {
        Map<String, String> advice = advice(false);

        assertThat(advice).containsOnlyKeys("libibverbs.so.1", "librdmacm.so.1", "kernel support", "cards");
        assertThat(advice.get("libibverbs.so.1")).contains("install libibverbs1");
        assertThat(advice.get("cards")).contains(sysfs.path() + "/class/infiniband", "rdma link add");
    }

    @Test
    void theDoctorSaysWhyACardCannotBeUsed() throws IOException {
        sysfs.card("hns_0", "uverbs0", "1.8.0")
                .set("hns_0", "ports/1/state", "1: DOWN")
                .card("siw0", "uverbs1", "")
                .set("siw0", "node_type", "4: RNIC");
        Map<String, String> advice = advice(true);

        assertThat(advice.get("hns_0 link")).contains("check the cable");
        assertThat(advice.get("hns_0 access")).contains("uverbs0", "container");
        assertThat(advice.get("siw0")).contains("RNIC");
    }

    @Test
    void choicesAreReadAsTypedAndAsStored() {
        GidChoices typed = GidChoices.parse(Map.of("GIDS", " mlx5_0 = 3, rxe0=1 "));

        assertThat(typed.byCard()).isEqualTo(Map.of("mlx5_0", 3, "rxe0", 1));
        assertThat(GidChoices.parse(typed.toSettings())).isEqualTo(typed);
        assertThatThrownBy(() -> GidChoices.parse(Map.of("gids", "3"))).hasMessageContaining("gids must be");
        assertThatThrownBy(() -> GidChoices.parse(Map.of("gid", "a=3"))).hasMessageContaining("no setting 'gid'");
    }

    @ParameterizedTest
    @CsvSource({"1500, 1024", "4191, 2048", "4192, 4096", "9000, 4096"})
    void theMtuFollowsTheNetworkInterface(String ofInterface, int ofPath) throws IOException {
        sysfs.card("rxe0", "uverbs0", "").write("class/net/eth0/mtu", ofInterface);

        assertThat(onlyPort().mtuOn("eth0")).contains(Mtu.ofBytes(ofPath));
    }
}
