package io.hotverbs.depot;

import aQute.bnd.osgi.repository.XMLResourceParser;
import io.hotverbs.core.jars.ProviderJar;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLEventReader;
import javax.xml.stream.XMLEventWriter;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.events.Attribute;
import javax.xml.stream.events.StartElement;
import javax.xml.stream.events.XMLEvent;
import org.osgi.resource.Resource;

/** One file of a repository's index. {@code size} counts its bytes after unpacking. */
record IndexFile(List<Resource> resources, List<Referral> referrals, int size) {
    private static final String REFERRAL = "referral";

    /** Another index. {@code depth} is how many levels of its own referrals may be followed. */
    record Referral(URI place, int depth) {}

    /** bnd would open a referral's URL itself, unchecked, so it gets the XML without them and may follow none. */
    static IndexFile parse(byte[] bytes, URI place, int mostBytes) throws IOException {
        byte[] xml = unpacked(bytes, mostBytes);
        List<Referral> referrals = new ArrayList<>();
        String complaint;
        try (var parser = new XMLResourceParser(
                new ByteArrayInputStream(withoutReferrals(xml, place, referrals)),
                Content.describe(place),
                0,
                new HashSet<>(),
                place)) {
            List<Resource> resources = parser.parse();
            if (parser.isOk()) {
                return new IndexFile(resources, referrals, xml.length);
            }
            complaint = String.join("; ", parser.getErrors());
        } catch (Exception unreadable) {
            complaint = Objects.requireNonNullElse(unreadable.getMessage(), "it ends too early");
        }
        throw new IOException("it is no repository index: " + complaint.replaceAll("\\s+", " "));
    }

    private static byte[] unpacked(byte[] bytes, int mostBytes) throws IOException {
        var plain = new ByteArrayInputStream(bytes);
        boolean isGzipped = bytes.length > 1
                && ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getChar() == GZIPInputStream.GZIP_MAGIC;
        try (var in = isGzipped ? new GZIPInputStream(plain) : plain) {
            byte[] xml = in.readNBytes(mostBytes + 1);
            if (xml.length > mostBytes) {
                throw new IOException("the index is larger than " + ProviderJar.MOST_MEBIBYTES
                        + " MiB, unpacked and with those that it refers to");
            }
            return xml;
        }
    }

    private static byte[] withoutReferrals(byte[] xml, URI place, List<Referral> referrals) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        XMLEventReader in = factory.createXMLEventReader(new ByteArrayInputStream(xml));
        var rest = new ByteArrayOutputStream();
        XMLEventWriter out = XMLOutputFactory.newDefaultFactory().createXMLEventWriter(rest, "UTF-8");
        while (in.hasNext()) {
            XMLEvent event = in.nextEvent();
            if (event.isStartElement()
                    && event.asStartElement().getName().getLocalPart().equals(REFERRAL)) {
                referrals.add(referralOf(event.asStartElement(), place));
                in.getElementText();
            } else if (!event.isStartDocument()) {
                out.add(event);
            }
        }
        out.close();
        return rest.toByteArray();
    }

    private static Referral referralOf(StartElement element, URI index) throws XMLStreamException {
        Attribute url = element.getAttributeByName(new QName("url"));
        Attribute depth = element.getAttributeByName(new QName("depth"));
        if (url == null) {
            throw new XMLStreamException("a referral has no url");
        }
        if (depth != null && !depth.getValue().strip().matches("\\d{1,9}")) {
            throw new XMLStreamException("a referral's depth must be a whole number, not '" + depth.getValue() + "'");
        }
        return new Referral(
                index.resolve(url.getValue().strip()).normalize(),
                depth == null
                        ? Integer.MAX_VALUE
                        : Integer.parseInt(depth.getValue().strip()));
    }
}
