package io.hotverbs.fabric;

import io.hotverbs.fabric.cm.CmFraming;

/** The kinds of card that can be modelled. */
public enum CardModel {
    SIM("0000:0001", "1.0.0", ""),
    HIP08("19e5:a222", "0.264.005", "atomic,cq-record-db,mw,qp-record-db,rereg-mr,srq"),
    HFI1("8086:24f0", "1.27.0", "opfn,tid-rdma");

    final String pciId;
    final String defaultFirmware;

    /** The flags that its firmware can report, joined by commas. A card reports them all by default. */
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

    /** Returns a framing for one card of this model. */
    public CmFraming newCmFraming() {
        return isOmniPath() ? new OmniPathCmFraming() : new CmFraming();
    }
}
