package io.hotverbs.testkit.hfi1;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.Gid;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Joins cards without delay, keeps all that they send, and loses or changes what a test picks. */
public final class Wire {
    private record Rule(Predicate<Sent> picks, Function<Sent, List<Sent>> instead) {}

    /** What was sent, whether or not it arrived. */
    public final List<Sent> log = new ArrayList<>();

    public long nowNs;

    /** How many packets may wait at a port before its senders must. */
    public int capacity = Integer.MAX_VALUE;

    private final Map<Gid, WirePort> ports = new HashMap<>();
    private final List<Rule> once = new ArrayList<>();
    private Predicate<Sent> losing = _ -> false;

    public WirePort plug(Gid address) {
        return ports.computeIfAbsent(address, _ -> new WirePort(this, address));
    }

    /** Loses the next packet that each of these lines names. */
    public void lose(String... lines) {
        for (String line : lines) {
            once.add(new Rule(packet -> packet.is(line), _ -> List.of()));
        }
    }

    public void change(String line, UnaryOperator<Sent> change) {
        once.add(new Rule(packet -> packet.is(line), packet -> List.of(change.apply(packet))));
    }

    public void loseAll(Predicate<Sent> picks) {
        losing = picks;
    }

    public void mend() {
        losing = _ -> false;
    }

    public boolean hasDoneAllItWasTold() {
        return once.isEmpty();
    }

    public boolean hasRoomAt(Gid address) {
        return ports.get(address).arrivals.size() < capacity;
    }

    public void carry(Sent packet) {
        log.add(packet);
        if (!losing.test(packet)) {
            Optional<Rule> rule =
                    once.stream().filter(any -> any.picks().test(packet)).findFirst();
            rule.ifPresent(once::remove);
            rule.map(found -> found.instead().apply(packet))
                    .orElse(List.of(packet))
                    .forEach(this::inject);
        }
    }

    public void inject(Sent packet) {
        ports.get(packet.destination()).arrivals.add(packet);
    }

    public List<Sent> all(String line) {
        return log.stream().filter(packet -> packet.is(line)).toList();
    }

    public Sent only(String line) {
        assertThat(all(line)).as(line).hasSize(1);
        return all(line).getFirst();
    }

    public Sent first(String line) {
        assertThat(all(line)).as(line).isNotEmpty();
        return all(line).getFirst();
    }

    public Sent last(String line) {
        assertThat(all(line)).as(line).isNotEmpty();
        return all(line).getLast();
    }

    public List<Sent> after(Sent packet) {
        return List.copyOf(log.subList(log.indexOf(packet) + 1, log.size()));
    }

    public List<String> lines() {
        return log.stream().map(Sent::toString).toList();
    }
}
