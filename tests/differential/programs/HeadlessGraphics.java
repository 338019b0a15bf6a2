// options: -Djava.awt.headless=true
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.EventQueue;
import java.awt.Font;
import java.awt.Frame;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.color.ColorSpace;
import java.awt.geom.AffineTransform;
import java.awt.image.AffineTransformOp;
import java.awt.image.BufferedImage;
import java.awt.image.ColorConvertOp;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** Java 2D without a display: its native loops, image codecs, colour management and fonts. */
public class HeadlessGraphics {
    static final int SIZE = 64;

    static int digest(BufferedImage image) {
        return Arrays.hashCode(image.getRGB(0, 0, SIZE, SIZE, null, 0, SIZE));
    }

    static BufferedImage throughFile(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        ImageIO.write(image, format, file);
        return ImageIO.read(new ByteArrayInputStream(file.toByteArray()));
    }

    public static void main(String[] args) throws Exception {
        BufferedImage image = new BufferedImage(SIZE, SIZE, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setPaint(new GradientPaint(0, 0, Color.RED, SIZE, SIZE, Color.BLUE));
        graphics.fillRect(0, 0, SIZE, SIZE);
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING,
                RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setColor(new Color(0x8000ff00, true));
        graphics.setStroke(new BasicStroke(3));
        graphics.drawOval(5, 9, 50, 40);
        Check.show("shapes", digest(image));
        Check.show("codecs", digest(throughFile(image, "png")), digest(throughFile(image, "jpeg")));
        AffineTransformOp rotation = new AffineTransformOp(AffineTransform.getRotateInstance(0.2),
                AffineTransformOp.TYPE_BICUBIC);
        Check.show("rotated", digest(rotation.filter(image, throughFile(image, "png"))));
        ColorSpace gray = ColorSpace.getInstance(ColorSpace.CS_GRAY);
        Check.show("gray", digest(new ColorConvertOp(gray, null).filter(image, null)));
        // On a machine without fonts, both VMs must fail alike.
        Check.ask("text", () -> {
            graphics.setFont(new Font(Font.SANS_SERIF, Font.BOLD, 14));
            graphics.drawString("Zygote", 4, 30);
            return digest(image);
        });
        Check.attempt("window", Frame::new);
        EventQueue.invokeAndWait(() -> Check.show("events", EventQueue.isDispatchThread()));
    }
}
