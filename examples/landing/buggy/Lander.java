/** Falls freely for as long as it dares, and then brakes. Heights are in metres, ticks are seconds. */
public final class Lander {
    private static final int GRAVITY = 1;
    private static final int BRAKING = 2;
    private static final int SAFE_SPEED = 3;

    private Lander() {}

    // Nobody can say which starts ought to land, but a higher or a slower one is easier.
    /*@ requires 0 <= height && height <= 2000 && 0 <= speed && speed <= 60; @*/
    /*+JMLFUZZ@ relates \result ==> \other(\result)
      @   \given \other(height) >= height && \other(speed) <= speed; @*/
    public static boolean landsSafely(int height, int speed) {
        while (height > 0) {
            speed += shouldBrake(height, speed) ? -BRAKING : GRAVITY;
            height -= speed;
        }
        return speed <= SAFE_SPEED;
    }

    private static boolean shouldBrake(int height, int speed) {
        int faster = speed + GRAVITY;
        return !canStop(height - speed, faster);
    }

    private static boolean canStop(int height, int speed) {
        while (speed > SAFE_SPEED && height > 0) {
            speed -= BRAKING;
            height -= speed;
        }
        return speed <= SAFE_SPEED;
    }
}
