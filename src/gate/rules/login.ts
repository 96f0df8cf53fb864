const PATH =
  /\/(?:(?:wp-|service)?log[-_]?[io]n|sign[-_]?in|(?<=^\/)sso|sessions?\/new|oauth2?\/(?:v[\d.]+\/)?auth(?:orize)?|anmelden|connexion|iniciar-sesion|inloggen)(?:\.(?:php|aspx?|jsp|html?|do|action))?(?:[/;]|$)/i;
const HOST = /^(?:login|signin|sso)\./;

export const isLogin = ({ hostname, pathname }: URL): boolean => PATH.test(pathname) || HOST.test(hostname);

/** A redirect that takes a page which is not a login to one that is. */
export const sendsToLogin = (from: URL, to: URL | null): boolean => !!to && isLogin(to) && !isLogin(from);
