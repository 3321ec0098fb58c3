package io.hotverbs.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class GidTest {
    @Test
    void anIpv4AddressIsMapped() {
        assertThat(Gid.parse(" 192.0.2.11 "))
                .isEqualTo(new Gid(0, 0xffff_c000_020bL))
                .hasToString("192.0.2.11");
    }

    @Test
    void anIpv6AddressReadsBack() {
        Gid gid = Gid.parse("2001:DB8::11");
        assertThat(gid).isEqualTo(new Gid(0x2001_0db8_0000_0000L, 0x11)).isEqualTo(Gid.parse(gid.toString()));
    }

    @Test
    void aNameIsNotLookedUp() {
        assertThatThrownBy(() -> Gid.parse("localhost"))
                .hasMessage("'localhost' is not an IPv4 or IPv6 address (EINVAL)");
    }

    @Test
    void anIpv4AddressMayHaveAPort() {
        Gid plain = Gid.parse("192.0.2.7");
        Gid ported = Gid.parse(" 192.0.2.7:65535 ");

        assertThat(ported).hasToString("192.0.2.7:65535").isNotEqualTo(plain).isEqualTo(plain.withUdpPort(65_535));
        assertThat(ported.toInetAddress()).isEqualTo(plain.toInetAddress());
        assertThat(Gid.parse("192.0.2.7:4791")).isEqualTo(plain).isEqualTo(ported.withUdpPort(4791));
        assertThat(Gid.parse("::1").udpPort()).isEqualTo(4791);
        for (String wrong : List.of("192.0.2.7:0", "192.0.2.7:65536", "192.0.2.7:", "host:1", ":1")) {
            assertThatThrownBy(() -> Gid.parse(wrong)).as(wrong).hasMessageContaining("EINVAL");
        }
        assertThatThrownBy(() -> Gid.parse("::1").withUdpPort(1)).hasMessageContaining("only an IPv4 address");
    }
}
