package io.hotverbs.fabric;

/** The kinds of card that can be modelled. */
enum CardModel {
    SIM("0000:0001", "1.0.0", ""),
    HIP08("19e5:a222", "0.264.005", "atomic,cq-record-db,mw,qp-record-db,rereg-mr,srq"),
    HFI1("8086:24f0", "1.27.0", "opfn,tid-rdma");

    final String pciId;
    final String defaultFirmware;

    /** All that its firmware can report, joined by commas. It does report them unless the card is configured otherwise. */
    final String flags;

    CardModel(String pciId, String defaultFirmware, String flags) {
        this.pciId = pciId;
        this.defaultFirmware = defaultFirmware;
        this.flags = flags;
    }

    /** Omni-Path is a network of its own, whose cards and those of RoCE cannot reach each other. */
    boolean isOmniPath() {
        return this == HFI1;
    }
}
