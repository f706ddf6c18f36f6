package jmlfuzz.link;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** The control connection to the Rust process: length-prefixed messages over loopback TCP. */
public final class Link {
    private static final int SECRET_LENGTH = 32;

    private final DataInputStream in;
    private final OutputStream out;

    private Link(Socket socket) throws IOException {
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = socket.getOutputStream();
    }

    /** Connects, and proves to be the expected child with the secret on standard input. */
    public static Link connect(String port) throws IOException {
        byte[] secret = System.in.readNBytes(SECRET_LENGTH);
        new ParentWatch().start();

        Socket socket = new Socket(Proxy.NO_PROXY);
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        socket.connect(new InetSocketAddress(loopback, Integer.parseInt(port)));
        socket.setTcpNoDelay(true);
        Link link = new Link(socket);
        link.send(new Reply().text(new String(secret, StandardCharsets.US_ASCII)));
        return link;
    }

    /** The next request, or null once the other side has hung up. */
    public Request receive() throws IOException {
        try {
            byte[] payload = new byte[in.readInt()];
            in.readFully(payload);
            return new Request(payload);
        } catch (EOFException closed) {
            return null;
        }
    }

    public void send(Reply reply) throws IOException {
        reply.writeTo(out);
    }
}
