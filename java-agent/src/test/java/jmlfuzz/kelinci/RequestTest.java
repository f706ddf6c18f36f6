package jmlfuzz.kelinci;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class RequestTest {
    private static InputStream stream(String bytes) {
        return new ByteArrayInputStream(bytes.getBytes(StandardCharsets.ISO_8859_1));
    }

    @Test
    void onlyAClientOnLoopbackMayNameAFile() throws IOException {
        String request = "\7\0\0\0pom.xml";
        assertEquals("pom.xml", new Request(1, stream(request), true).path());
        assertThrows(ProtocolException.class, () -> new Request(1, stream(request), false));
    }

    @Test
    void anyClientMaySendContents() throws IOException {
        assertArrayEquals(new byte[] {7}, new Request(0, stream("\1\0\0\0\7"), false).payload);
    }

    @Test
    void aShortPayloadIsNotFilledWithZeros() {
        assertThrows(EOFException.class, () -> new Request(0, stream("\2\0\0\0\7"), true));
    }
}
