package io.hotverbs.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
}
