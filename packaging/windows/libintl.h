/* GLib is built with this in place of gettext's library, so its few messages stay in English. */

#pragma once

#define LC_MESSAGES LC_CTYPE /* Windows has no such category, and a patch of Debian's names it. */

#define gettext(message) ((char *) (message))
#define dgettext(domain, message) gettext(message)
#define dcgettext(domain, message, category) gettext(message)
#define ngettext(one, many, count) gettext((count) == 1 ? (one) : (many))
#define dngettext(domain, one, many, count) ngettext(one, many, count)
#define textdomain(domain) ((char *) "messages")
#define bindtextdomain(domain, folder) ((char *) (folder))
#define bind_textdomain_codeset(domain, codeset) ((char *) (codeset))
