import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** TCP, UDP, Unix sockets, selectors and TLS, all between sockets of this process. */
public class Sockets {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);
    static final char[] PASSWORD = "loopback".toCharArray();

    static void streams() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK);
                Socket client = new Socket(LOOPBACK, server.getLocalPort());
                Socket served = server.accept()) {
            client.getOutputStream().write("over TCP".getBytes());
            client.shutdownOutput();
            Check.show("tcp", new String(served.getInputStream().readAllBytes()));
            client.setSoTimeout(10);
            Check.explain("timeout", () -> client.getInputStream().read());
            Thread acceptor = new Thread(() -> Check.attempt("closed meanwhile", server::accept));
            acceptor.start();
            Thread.sleep(20);
            server.close();
            acceptor.join();
        }
    }

    static void datagrams() throws IOException {
        try (DatagramSocket socket = new DatagramSocket(ANY_PORT)) {
            byte[] text = "over UDP".getBytes();
            socket.send(new DatagramPacket(text, 8, socket.getLocalSocketAddress()));
            DatagramPacket packet = new DatagramPacket(new byte[16], 16);
            socket.receive(packet);
            Check.show("udp", new String(packet.getData(), 0, packet.getLength()));
        }
    }

    static void channels() throws Exception {
        var address = UnixDomainSocketAddress.of("socket");
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                SocketChannel client = SocketChannel.open(address);
                SocketChannel served = server.accept();
                Selector selector = Selector.open()) {
            served.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            Check.show("idle", selector.selectNow(), selector.wakeup().select());
            client.write(ByteBuffer.wrap(new byte[100]));
            Check.show("ready", selector.select(), served.read(ByteBuffer.allocateDirect(200)));
            Thread reader = new Thread(
                    () -> Check.attempt("interrupted", () -> client.read(ByteBuffer.allocate(1))));
            reader.start();
            Thread.sleep(20);
            reader.interrupt();
            reader.join();
        }
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT);
                var client = AsynchronousSocketChannel.open()) {
            client.connect(server.getLocalAddress()).get();
            client.write(ByteBuffer.allocate(7)).get();
            Check.show("asynchronous", server.accept().get().read(ByteBuffer.allocate(9)).get());
        }
    }

    /** Trusts only the key that the build made beside the classes. */
    static SSLContext context() throws Exception {
        Path file = Path.of(System.getProperty("java.class.path")).resolveSibling("loopback.p12");
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, PASSWORD);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    static void https() throws Exception {
        SSLContext context = context();
        HttpsServer server = HttpsServer.create(ANY_PORT, 1);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        try {
            URI uri = new URI("https", null, LOOPBACK.getHostAddress(),
                    server.getAddress().getPort(), "/", null, null);
            HttpRequest request = HttpRequest.newBuilder(uri)
                    .POST(HttpRequest.BodyPublishers.ofString("over TLS")).build();
            HttpResponse<String> response = HttpClient.newBuilder().sslContext(context)
                    .proxy(HttpClient.Builder.NO_PROXY).build()
                    .send(request, HttpResponse.BodyHandlers.ofString());
            Check.show("https", response.statusCode(), response.body(),
                    response.sslSession().get().getProtocol());
        } finally {
            server.stop(0);
        }
    }

    public static void main(String[] args) throws Exception {
        streams();
        datagrams();
        channels();
        https();
    }
}
