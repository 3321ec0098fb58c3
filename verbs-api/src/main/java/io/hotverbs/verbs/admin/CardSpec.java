package io.hotverbs.verbs.admin;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Describes a modelled card. Each method sets the configuration property of the same name; values are checked on plugging. */
public final class CardSpec {
    private final Map<String, String> settings = new LinkedHashMap<>();

    private CardSpec() {}

    /**
     * Starts a card on the in-process link, with a random address and no faults.
     *
     * @param name 1 to 63 ASCII letters, digits, dots, dashes or underscores, starting with a letter or digit
     * @param model {@code sim}, {@code hip08} or {@code hfi1}
     */
    public static CardSpec of(String name, String model) {
        return new CardSpec().set("name", name).set("model", model);
    }

    /** Returns the cards that a runtime has with no configuration: two of each model, on in-process links. */
    public static List<CardSpec> defaults() {
        return List.of(
                of("sim0", "sim"),
                of("sim1", "sim"),
                of("hns0", "hip08"),
                of("hns1", "hip08"),
                of("hfi0", "hfi1"),
                of("hfi1", "hfi1"));
    }

    /** Sets the firmware version: up to three numbers joined by dots, perhaps as a tool prints them. */
    public CardSpec firmware(String version) {
        return set("firmware", version);
    }

    /** Sets the features that the firmware reports, in place of all that the model has. */
    public CardSpec flags(Collection<String> flags) {
        return set("flags", String.join(",", flags));
    }

    /** Sets the link: {@code local} reaches this framework's cards, {@code shm} those of this user's processes, and {@code udp} any RoCEv2 peer. */
    public CardSpec link(String kind) {
        return set("link", kind);
    }

    /** Sets the address, as an IPv4 or IPv6 literal. On the udp link it must be one of this host's, and is bound. On the others it only names the card. */
    public CardSpec address(String literal) {
        return set("address", literal);
    }

    /** Sets the only addresses or subnets, such as {@code 10.0.0.0/8}, that a card on the udp link talks to. */
    public CardSpec peers(Collection<String> allowed) {
        return set("peers", String.join(",", allowed));
    }

    /** Sets the probability that an arriving packet is dropped. */
    public CardSpec loss(double probability) {
        return set("loss", probability);
    }

    /** Sets the probability that an arriving packet is delivered twice. */
    public CardSpec duplication(double probability) {
        return set("duplication", probability);
    }

    /** Sets the probability that an arriving packet is overtaken by later ones. */
    public CardSpec reordering(double probability) {
        return set("reordering", probability);
    }

    /** Sets how long every arriving packet is held back, up to 10 s (the property {@code delay.us}). */
    public CardSpec delay(Duration delay) {
        return set("delay.us", TimeUnit.MICROSECONDS.convert(delay));
    }

    /** Sets the seed of the faults: the same seed picks the same packets from the same sequence of arrivals. */
    public CardSpec seed(long seed) {
        return set("seed", seed);
    }

    /** Has the card forgotten at the next start, if it has not been pulled by then. */
    public CardSpec temporary() {
        return set("temporary", true);
    }

    /** Returns the configuration properties. */
    public Map<String, String> settings() {
        return Map.copyOf(settings);
    }

    /** Sets any property, such as one that only this model has. */
    public CardSpec set(String key, Object value) {
        settings.put(key, value.toString());
        return this;
    }
}
