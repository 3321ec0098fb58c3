package io.hotverbs.fabric;

/** The kinds of card that can be modelled. */
enum CardModel {
    SIM("0000:0001", "1.0.0");

    final String pciId;
    final String defaultFirmware;

    CardModel(String pciId, String defaultFirmware) {
        this.pciId = pciId;
        this.defaultFirmware = defaultFirmware;
    }
}
